package guard

var BeforeWithin = beforeWithin
