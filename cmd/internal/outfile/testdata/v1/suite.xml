<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="clonegate suite" tests="2" failures="0" errors="1" skipped="0" time="2.140">
  <testsuite name="clonegate suite" tests="1" failures="0" errors="1" skipped="0" time="0.000">
    <testcase name="[shard 2/2 is missing; run it, and give its report too]" classname="clonegate suite" time="0.000">
      <error type="NO_VERDICT" message="shard 2/2 is missing; run it, and give its report too">shard 2/2 is missing; run it, and give its report too</error>
    </testcase>
  </testsuite>
  <testsuite name="example.com/shop/e2e" tests="1" failures="0" errors="0" skipped="0" time="2.140">
    <testcase name="pages / at 390x844" classname="example.com/shop/e2e" time="2.140">
      <system-out>PASS http://127.0.0.1:8080/: no difference in 120 readings at 2 checkpoints, over 3 + 3 passes&#xA;coverage: scroll 100%, motion_settled 100%, stable_fields 100%, interaction 75%, listener_execution 50%</system-out>
    </testcase>
  </testsuite>
</testsuites>
