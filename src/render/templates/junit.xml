<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="quis" tests="{{ self.tests() }}" failures="{{ self.count("failure") }}" errors="{{ self.count("error") }}">
{%- for suite in suites %}
  <testsuite name="quis.{{ suite.name }}" tests="{{ suite.cases.len() }}" failures="{{ suite.count("failure") }}" errors="{{ suite.count("error") }}" skipped="{{ suite.count("skipped") }}">
  {%- for case in suite.cases %}
    <testcase classname="quis.{{ suite.name }}" name="{{ case.name }}">
    {%- if let Some(outcome) = case.outcome %}
      <{{ outcome }} message="{{ case.message }}">{{ case.message }}</{{ outcome }}>
    {%- else %}
      <system-out>{{ case.message }}</system-out>
    {%- endif %}
    </testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>

