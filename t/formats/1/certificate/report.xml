<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
 <testsuite name="pto-avs" package="pto-avs" id="0" hostname="localhost" timestamp="2026-12-26T08:53:18" time="0.000" tests="7" failures="0" errors="0" skipped="1">
  <properties>
   <property name="verdict" value="pass"/>
   <property name="isa" value="0.58.3"/>
   <property name="suite_sha256" value="82c12b78a517a417e3e30c27cf882a7ccde2d46f42b3b3d125aaf679f74f9c02"/>
   <property name="target" value="reference"/>
   <property name="scope" value="features: commands, alu; mnemonics: TLOAD; data_types: FP32, U32, U64"/>
  </properties>
  <testcase classname="SAMPLE-EVERY-KEY" name="0 plus 7" time="0"/>
  <testcase classname="SAMPLE-EVERY-KEY" name="0 plus -2" time="0"/>
  <testcase classname="SAMPLE-EVERY-KEY" name="1 plus 7" time="0"/>
  <testcase classname="SAMPLE-EVERY-KEY" name="1 plus -2" time="0"/>
  <testcase classname="SAMPLE-EVERY-KEY" name="second B.DATR" time="0"/>
  <testcase classname="SAMPLE-EVERY-KEY" name="latitude" time="0"/>
  <testcase classname="SAMPLE-WRONG" name="wrong" time="0"><skipped message="waived: The vector is wrong on purpose."/></testcase>
  <system-out>6 pass, 1 fail; 1 waived</system-out>
  <system-err/>
 </testsuite>
</testsuites>
