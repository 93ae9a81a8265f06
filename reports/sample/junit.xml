<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="quis" tests="15" failures="2" errors="2">
  <testsuite name="quis.run" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="quis.run" name="verdict">
      <failure message="FAIL: 1 of 4 checks can be trusted: skeptic · correctness. Agreement with people is too low to trust (1 of 4 checks): speedy · correctness. Rely on skeptic · correctness. speedy · correctness falls short. To improve it, read its 52 disagreements: `quis disagreements --reviewer speedy --dimension correctness`. Some items can still be left to the reviewers: `quis route`.">FAIL: 1 of 4 checks can be trusted: skeptic · correctness. Agreement with people is too low to trust (1 of 4 checks): speedy · correctness. Rely on skeptic · correctness. speedy · correctness falls short. To improve it, read its 52 disagreements: `quis disagreements --reviewer speedy --dimension correctness`. Some items can still be left to the reviewers: `quis route`.</failure>
    </testcase>
  </testsuite>
  <testsuite name="quis.trust" tests="5" failures="1" errors="2" skipped="1">
    <testcase classname="quis.trust" name="newcomer · correctness · unversioned">
      <error message="BLOCKED: It caught 6 of 8 failures, and flagged 0 of 8 good items. It leans toward a PASS: 16 human labels show a kappa of 0.21 to 0.99, against a bar of 0.60. It is judged on 16 of 150 labels (134 from before it began or changed). Label more: `quis label`. Or have it rate the 134 older labelled items too, which `quis queue --labelled` lists.">BLOCKED: It caught 6 of 8 failures, and flagged 0 of 8 good items. It leans toward a PASS: 16 human labels show a kappa of 0.21 to 0.99, against a bar of 0.60. It is judged on 16 of 150 labels (134 from before it began or changed). Label more: `quis label`. Or have it rate the 134 older labelled items too, which `quis queue --labelled` lists.</error>
    </testcase>
    <testcase classname="quis.trust" name="skeptic · correctness · unversioned">
      <system-out>PASS: It caught 52 of 54 failures, and flagged 1 of 96 good items. It clearly meets the bar, which is a kappa of 0.60.</system-out>
    </testcase>
    <testcase classname="quis.trust" name="speedy · correctness · unversioned">
      <failure message="FAIL: It caught 2 of 54 failures, and flagged 0 of 96 good items. It clearly falls short of the bar, which is a kappa of 0.60. It is weak on items with area = billing: give the rubric guidance for those. It is surer than it is right: do not rely on its `confidence`. To improve it, read its 52 disagreements: `quis disagreements --reviewer speedy --dimension correctness`.">FAIL: It caught 2 of 54 failures, and flagged 0 of 96 good items. It clearly falls short of the bar, which is a kappa of 0.60. It is weak on items with area = billing: give the rubric guidance for those. It is surer than it is right: do not rely on its `confidence`. To improve it, read its 52 disagreements: `quis disagreements --reviewer speedy --dimension correctness`.</failure>
    </testcase>
    <testcase classname="quis.trust" name="stylist · clarity · v1">
      <skipped message="PASS (older version): On 150 items, its score was 0.28 from people&#39;s on average. It clearly meets the bar, which is a kappa of 0.60.">PASS (older version): On 150 items, its score was 0.28 from people&#39;s on average. It clearly meets the bar, which is a kappa of 0.60.</skipped>
    </testcase>
    <testcase classname="quis.trust" name="stylist · clarity · v2">
      <error message="BLOCKED: On 150 items, its score was 1.16 from people&#39;s on average, mostly too high. It leans toward a FAIL: 150 human labels show a kappa of 0.38 to 0.71, against a bar of 0.60. To improve it, read its 72 disagreements: `quis disagreements --dimension clarity`.">BLOCKED: On 150 items, its score was 1.16 from people&#39;s on average, mostly too high. It leans toward a FAIL: 150 human labels show a kappa of 0.38 to 0.71, against a bar of 0.60. To improve it, read its 72 disagreements: `quis disagreements --dimension clarity`.</error>
    </testcase>
  </testsuite>
  <testsuite name="quis.findings" tests="9" failures="0" errors="0" skipped="9">
    <testcase classname="quis.findings" name="machine_in_gold">
      <skipped message="major: 90 of 750 gold rows have a source that is not a person (auto-backfill: 90). They were left out, which leaves 660 human rows. Stop machines writing to the gold. If a source does mean a person, add it to `human_sources` under [provenance].">major: 90 of 750 gold rows have a source that is not a person (auto-backfill: 90). They were left out, which leaves 660 human rows. Stop machines writing to the gold. If a source does mean a person, add it to `human_sources` under [provenance].</skipped>
    </testcase>
    <testcase classname="quis.findings" name="rubber_stamp">
      <skipped message="major: speedy · correctness passed 52 of 54 items that people failed. Its approval carries no information. Show it examples of failing work, ask for the faults before the verdict, or retire it.">major: speedy · correctness passed 52 of 54 items that people failed. Its approval carries no information. Show it examples of failing work, ask for the faults before the verdict, or retire it.</skipped>
    </testcase>
    <testcase classname="quis.findings" name="lenient">
      <skipped message="major: The reviewer is more generous than people in 1 of 4 checks: stylist@v2 · clarity by 1.0 on 150 items. Put examples of work that people rated low into the rubric, or raise the pass mark.">major: The reviewer is more generous than people in 1 of 4 checks: stylist@v2 · clarity by 1.0 on 150 items. Put examples of work that people rated low into the rubric, or raise the pass mark.</skipped>
    </testcase>
    <testcase classname="quis.findings" name="overconfident">
      <skipped message="major: The reviewer is surer than it is right in 1 of 4 checks: speedy · correctness was 95% sure on average and matched people on 65% of 150 items. Do not use its `confidence` to decide what people need not check. The share of repeated runs that agree is often a better guide.">major: The reviewer is surer than it is right in 1 of 4 checks: speedy · correctness was 95% sure on average and matched people on 65% of 150 items. Do not use its `confidence` to decide what people need not check. The share of repeated runs that agree is often a better guide.</skipped>
    </testcase>
    <testcase classname="quis.findings" name="weak_slice">
      <skipped message="major: The reviewer is weaker on one kind of item in 1 of 4 checks: speedy · correctness matched people on 40% of 35 items with area = billing, against 73% of the rest. Read its disagreements there and add guidance for that kind to the rubric, or send those items to people.">major: The reviewer is weaker on one kind of item in 1 of 4 checks: speedy · correctness matched people on 40% of 35 items with area = billing, against 73% of the rest. Read its disagreements there and add guidance for that kind to the rubric, or send those items to people.</skipped>
    </testcase>
    <testcase classname="quis.findings" name="errored_reviews">
      <skipped message="major: 3 of 1,005 reviews errored or did not finish (skeptic: 3). Whatever value they carry was left out. Run them again. A later row for the same item makes up for an error.">major: 3 of 1,005 reviews errored or did not finish (skeptic: 3). Whatever value they carry was left out. Run them again. A later row for the same item makes up for an error.</skipped>
    </testcase>
    <testcase classname="quis.findings" name="rubric_drift">
      <skipped message="major: A new rubric version moved the ratings of the same items in 1 of 1 comparison: stylist@v1 → v2 · clarity. The new version agrees with people less well. Scores rose by 1.03 on average, on 240 shared items. Do not compare ratings across these versions, and look again at any pass mark that was set under the old one.">major: A new rubric version moved the ratings of the same items in 1 of 1 comparison: stylist@v1 → v2 · clarity. The new version agrees with people less well. Scores rose by 1.03 on average, on 240 shared items. Do not compare ratings across these versions, and look again at any pass mark that was set under the old one.</skipped>
    </testcase>
    <testcase classname="quis.findings" name="never_converges">
      <skipped message="major: After 8 rounds the score still moves in 1 of 3 review loops: pr-901. Stop those loops and look at the checks, not the work: reviewers may be asking for opposite things.">major: After 8 rounds the score still moves in 1 of 3 review loops: pr-901. Stop those loops and look at the checks, not the work: reviewers may be asking for opposite things.</skipped>
    </testcase>
    <testcase classname="quis.findings" name="converged">
      <skipped message="minor: The score has stopped moving in 1 of 3 review loops: pr-900. More rounds will tell you little. A settled score is not a good one: compare it with the loop&#39;s best round.">minor: The score has stopped moving in 1 of 3 review loops: pr-900. More rounds will tell you little. A settled score is not a good one: compare it with the loop&#39;s best round.</skipped>
    </testcase>
  </testsuite>
</testsuites>
