<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
 <testsuite name="pto-avs" package="pto-avs" id="0" hostname="localhost" timestamp="2026-12-31T05:28:18" time="0.004" tests="3" failures="0" errors="0" skipped="1">
  <properties>
   <property name="verdict" value="pass"/>
   <property name="isa" value="0.58.3"/>
   <property name="suite_sha256" value="328ab8aadbe1e7c015744e20114c4b802c4357c52631a09bf5c1297ada035668"/>
   <property name="target" value="reference"/>
   <property name="profile" value="readings: [late-datr-refused]&#10;"/>
  </properties>
  <testcase classname="SAMPLE-EVIDENCE" name="plain" time="0"/>
  <testcase classname="SAMPLE-EVIDENCE" name="one side" time="0"/>
  <testcase classname="SAMPLE-EVIDENCE" name="wrong" time="0"><skipped message="waived: The vector is wrong on purpose."/></testcase>
  <system-out>2 pass, 1 fail; 1 waived</system-out>
  <system-err/>
 </testsuite>
</testsuites>
