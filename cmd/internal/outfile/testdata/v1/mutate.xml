<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mutate" tests="1" failures="0" errors="0" skipped="0" time="0.300">
  <testsuite name="example.com/shop" tests="1" failures="0" errors="0" skipped="0" time="0.300">
    <testcase name="free" classname="." time="0.300">
      <system-out>bug:       An order of exactly 50 was charged for shipping.&#xA;at:        cart.go:3 in Free&#xA;caught by: TestFree&#xA;</system-out>
    </testcase>
  </testsuite>
</testsuites>
