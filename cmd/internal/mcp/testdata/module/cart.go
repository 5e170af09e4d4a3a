package cart

func Free(total int) bool { return total >= 50 }
