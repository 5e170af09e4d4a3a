package rails

var GuardWithin = guardWithin
