<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
 <testsuite name="pto-avs" package="pto-avs" id="0" hostname="localhost" timestamp="2026-12-31T12:44:47" time="0.008" tests="3" failures="0" errors="0" skipped="1">
  <properties>
   <property name="verdict" value="pass"/>
   <property name="isa" value="0.58.3"/>
   <property name="suite_sha256" value="328ab8aadbe1e7c015744e20114c4b802c4357c52631a09bf5c1297ada035668"/>
   <property name="target" value="reference"/>
   <property name="profile" value="readings: [late-datr-refused]&#10;"/>
   <property name="qualifiers" value="not for the whole bundled suite, for the mandatory cases, with waivers"/>
   <property name="tested" value="sample-core, revision r2p0; readings late-datr-refused; PTO 0.58.3, suite 328ab8aa; 2026-12-31"/>
  </properties>
  <testcase classname="SAMPLE-EVIDENCE" name="plain" time="0"/>
  <testcase classname="SAMPLE-EVIDENCE" name="one side" time="0"/>
  <testcase classname="SAMPLE-EVIDENCE" name="wrong" time="0"><skipped message="waived: The vector is wrong on purpose."/></testcase>
  <system-out>2 pass, 1 fail; 1 waived
The core takes these readings, which its profile may declare:&#10;  readings: [late-datr-refused]&#10;</system-out>
  <system-err/>
 </testsuite>
</testsuites>
