<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
 <testsuite name="pto-avs" package="pto-avs" id="0" hostname="localhost" timestamp="2026-12-26T09:28:39" time="0.174" tests="2" failures="0" errors="0" skipped="0">
  <properties>
   <property name="verdict" value="pass"/>
   <property name="isa" value="0.58.3"/>
   <property name="suite_sha256" value="ada1241e22c3fea3f776badaf5e0b8aa64bf63eb2c2eb147b7ef2ababcbb4a3b"/>
  </properties>
  <testcase classname="SAMPLE-IMAGES" name="sum" time="0"/>
  <testcase classname="SAMPLE-IMAGES" name="second B.CATR" time="0"/>
  <system-out>2 pass; 1 probes unobserved; 1 with part of a trap unobserved; 2 by self-check</system-out>
  <system-err/>
 </testsuite>
</testsuites>
