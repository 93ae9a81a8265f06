<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="quis" tests="15" failures="3" errors="1">
  <testsuite name="quis.run" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="quis.run" name="verdict">
      <failure message="FAIL: Agreement with people is too low to trust (2 of 4 checks): speedy · correctness; stylist · clarity · v2. Do not let speedy gate work alone. Read where it disagreed with people, then change its prompt or model, or retire it."/>
    </testcase>
  </testsuite>
  <testsuite name="quis.trust" tests="5" failures="2" errors="1" skipped="1">
    <testcase classname="quis.trust" name="newcomer · correctness · unversioned">
      <error message="BLOCKED: It may well be good, but 18 human labels cannot show it. Label about 20 more: quis label"/>
    </testcase>
    <testcase classname="quis.trust" name="skeptic · correctness · unversioned">
      <system-out>PASS: It agrees with people well beyond chance. It matched people on 97% of 149 items.</system-out>
    </testcase>
    <testcase classname="quis.trust" name="speedy · correctness · unversioned">
      <failure message="FAIL: It passed 52 of 56 items that people failed. It is surer than it is right: do not rely on its `confidence`."/>
    </testcase>
    <testcase classname="quis.trust" name="stylist · clarity · v1">
      <skipped message="PASS (older version): It agrees with people well beyond chance. On 150 items, its score was 0.34 from people&#39;s on average."/>
    </testcase>
    <testcase classname="quis.trust" name="stylist · clarity · v2">
      <failure message="FAIL: On 150 items, its score was 1.64 from people&#39;s on average, mostly too high. Taking 2 off its scores would raise its kappa to about 0.81."/>
    </testcase>
  </testsuite>
  <testsuite name="quis.findings" tests="9" failures="0" errors="0" skipped="9">
    <testcase classname="quis.findings" name="machine_in_gold">
      <skipped message="major: 90 of 690 gold rows have a source that is not a person (auto-backfill: 90). They were left out, which leaves 600 human rows. Stop machines writing to the gold. If a source does mean a person, add it to `human_sources` under [provenance]."/>
    </testcase>
    <testcase classname="quis.findings" name="rubber_stamp">
      <skipped message="major: speedy · correctness passed 52 of 56 items that people failed. Its approval carries no information. Show it examples of failing work, ask for the faults before the verdict, or retire it."/>
    </testcase>
    <testcase classname="quis.findings" name="lenient">
      <skipped message="major: The reviewer is more generous than people in 1 of 4 checks: stylist · clarity · v2 by 1.6 on 150 items. Put examples of work that people rated low into the rubric, or raise the pass mark."/>
    </testcase>
    <testcase classname="quis.findings" name="overconfident">
      <skipped message="major: The reviewer is surer than it is right in 1 of 3 checks: speedy · correctness was 95% sure on average and matched people on 65% of 150 items. Do not use its `confidence` to decide what people need not check. The share of repeated runs that agree is often a better guide."/>
    </testcase>
    <testcase classname="quis.findings" name="errored_reviews">
      <skipped message="major: 3 of 1,084 reviews errored or did not finish (skeptic: 3). Whatever value they carry was left out. Run them again. A later row for the same item makes up for an error."/>
    </testcase>
    <testcase classname="quis.findings" name="rubric_drift">
      <skipped message="major: A new rubric version moved the ratings of the same items in 1 of 1 comparison: stylist · clarity · v1 → v2. Scores rose by 1.58 on average, on 240 shared items. Do not compare ratings across these versions, and look again at any pass mark that was set under the old one."/>
    </testcase>
    <testcase classname="quis.findings" name="rubric_unclear">
      <skipped message="major: Agreement is under kappa 0.6 in 2 of 3 pairs of reviewers. The lowest is 0.03, for newcomer and speedy · correctness. Read items that they split on (`quis queue --disputed`), and put what decides those into the rubric."/>
    </testcase>
    <testcase classname="quis.findings" name="never_converges">
      <skipped message="major: After 8 rounds the score still moves in 1 of 3 review loops: pr-901. Stop those loops and look at the checks, not the work: reviewers may be asking for opposite things."/>
    </testcase>
    <testcase classname="quis.findings" name="converged">
      <skipped message="minor: The score has stopped moving in 1 of 3 review loops: pr-900. More rounds will tell you little. A settled score is not a good one: compare it with the loop&#39;s best round."/>
    </testcase>
  </testsuite>
</testsuites>
