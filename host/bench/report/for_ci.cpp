// A comparison's findings as CI systems show them: Markdown for a summary, and JUnit for tests.
#include <algorithm>

#include "bench/report/markup.hpp"

namespace cutcp::bench {
namespace {

// For the middle of a line, where these are all the characters that can start markup.
std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_~[]<>|&$#@:").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string markdown(const Table& table) {
  if (table.title.empty()) return "";
  std::string titles = "|", rule = "|", rows, remarks;
  for (const Column& column : table.columns) {
    titles += ' ' + column.title + " |";
    rule += column.align == Align::right ? "--:|" : "---|";
  }
  for (const Cells& cells : table.rows) {
    for (const std::string& cell : cells) rows += "| " + markdown_text(cell) + ' ';
    rows += "|\n";
  }
  for (const std::string& remark : table.remarks) remarks += "- " + markdown_text(remark) + '\n';
  return join({"### " + markdown_text(table.title) + '\n',
               rows.empty() ? "" : titles + '\n' + rule + '\n' + rows, remarks},
              "\n");
}

struct TestCase {
  std::string name;
  std::string
      state;  // JUnit's element: "failure", "skipped", or "system-out" for a test that passed
  std::string message;
};

std::vector<TestCase> gate_cases(const Comparison& comparison) {
  return collect(comparison.verdicts, [&](const Verdict& verdict) -> TestCase {
    const char* unfailed = verdict.outcome == Outcome::passed ? "system-out" : "skipped";
    return {verdict_subject(verdict, comparison),
            fails(verdict, comparison.options) ? "failure" : unfailed,
            join({name_of(verdict.outcome), verdict_detail(verdict)}, ": ")};
  });
}

std::vector<TestCase> screening_cases(const Comparison& comparison) {
  if (!comparison.options.fail_slow_device) return {};
  auto cases = collect(comparison.devices, [&](const ComparedDevice& device) -> TestCase {
    return {comparison.sides[device.side].name + ": " + device.name, "failure", why_unjudged};
  });
  for (const std::size_t i : comparison.screening.screened)
    cases[i] = {cases[i].name, "system-out"};
  for (const SlowDevice& slow : comparison.screening.slow) {
    TestCase& test = cases[comparison.sections[slow.section].measurements[slow.measurement].device];
    if (test.state != "failure" || test.message == why_unjudged) test = {test.name, "failure"};
    test.message = join({test.message, slow_line(slow, comparison)}, "; ");
  }
  for (const MissingDevice& missing : comparison.screening.missing) {
    cases.push_back(
        {comparison.sides[missing.side].name + ": " + missing.model_name + " on " + missing.host,
         "failure", missing_line(missing)});
  }
  return cases;
}

Markup test_suite(const char* name, const std::vector<TestCase>& cases) {
  if (cases.empty()) return {};
  Markup elements;
  for (const auto& [title, state, message] : cases) {
    const Markup attribute = state == "system-out" ? Markup() : Markup(" message=\"{}\"", message);
    elements +=
        Markup("    <testcase classname=\"{0}\" name=\"{1}\"><{2}{3}>{4}</{2}></testcase>\n", name,
               title, state, attribute, message);
  }
  return Markup(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n"
      "{}  </testsuite>\n",
      name, cases.size(), std::ranges::count(cases, "failure", &TestCase::state),
      std::ranges::count(cases, "skipped", &TestCase::state), elements);
}

}  // namespace

std::string to_markdown(const Comparison& comparison) {
  std::vector parts{markdown(gate_table(comparison)), markdown(screening_table(comparison))};
  if (comparison.options.history)
    parts.push_back(markdown_text(history_summary(comparison)) + '\n');
  for (const Series& series : comparison.history)
    parts.push_back(markdown(series_table(series, comparison)));
  if (comparison.leaderboard) {
    parts.push_back(
        markdown(ranking_table(comparison.sections[*comparison.leaderboard], comparison)));
  }
  for (const std::string& note : comparison.notes) {
    parts.push_back("Note: " + markdown_text(note) + '\n');
  }
  return join(parts, "\n");
}

std::string to_junit(const Comparison& comparison) {
  return Markup("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{}{}</testsuites>\n",
                test_suite("cutcp.gate", gate_cases(comparison)),
                test_suite("cutcp.screening", screening_cases(comparison)))
      .str();
}

}  // namespace cutcp::bench
