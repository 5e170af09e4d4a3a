<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="clonegate" tests="2" failures="0" errors="1" skipped="0" time="0.000">
  <testsuite name="/" tests="1" failures="0" errors="0" skipped="0" time="0.000">
    <testcase name="the copy behaves like the original" classname="/" time="0.000">
      <system-out>PASS  no difference in 120 readings at 1 checkpoint, over 0 + 0 passes&#xA;             &#xA;             &#xA;&#xA;Coverage&#xA;  scroll                0%&#xA;  motion_settled        0%&#xA;  stable_fields         0%&#xA;  interaction           0%&#xA;  listener_execution    0%&#xA;  network              0 requests to 0 origins;  0 requests to 0 origins&#xA;</system-out>
    </testcase>
  </testsuite>
  <testsuite name="the run" tests="1" failures="0" errors="1" skipped="0" time="0.000">
    <testcase name="every page was gated" classname="the run" time="0.000">
      <error type="NOT_RUN" message="2 pages: 1 passed, 1 not run"></error>
    </testcase>
  </testsuite>
</testsuites>
