// A comparison's findings as CI systems show them: Markdown for a summary, and JUnit for tests.
#include <algorithm>

#include "bench/report/markup.hpp"
#include "support/display/printable.hpp"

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

std::string markdown_table(const Table& table) {
  if (table.rows.empty()) return "";
  std::string titles = "|", rule = "|", rows;
  for (const Column& column : table.columns) {
    titles += ' ' + column.title + " |";
    rule += column.align == Align::right ? "--:|" : "---|";
  }
  for (const std::vector<std::string>& cells : table.rows) {
    for (const std::string& cell : cells) rows += "| " + markdown_text(cell) + ' ';
    rows += "|\n";
  }
  return titles + '\n' + rule + '\n' + rows;
}

// Empty without a heading.
std::string markdown_part(const std::string& heading, const Table& table) {
  if (heading.empty()) return "";
  return join({"### " + markdown_text(heading) + '\n', markdown_table(table)}, "\n");
}

std::string markdown_gate(const Comparison& comparison) {
  if (!comparison.options.has_gate()) return "";
  Table table{{{"outcome"}, {"result"}, {"detail"}}};
  for (const Verdict& verdict : sorted_verdicts(comparison)) {
    table.rows.push_back(
        {name_of(verdict.outcome), verdict_subject(verdict, comparison), verdict_detail(verdict)});
  }
  return markdown_part(gate_summary(comparison), table);
}

std::string markdown_screening(const Comparison& comparison) {
  Table table{{{"finding"}}};
  for (const SlowDevice& slow : comparison.screening.slow) {
    table.rows.push_back({slow_line(slow, comparison)});
  }
  return markdown_part(screening_summary(comparison), table);
}

std::string markdown_ranking(const Comparison& comparison) {
  if (!comparison.leaderboard) return "";
  const Section& section = comparison.sections[*comparison.leaderboard];
  Table table = ranking_figures(section);
  table.columns.insert(table.columns.begin(), {{"device"}, {"side"}, {"kernel"}});
  for (std::size_t place = 0; place < table.rows.size(); ++place) {
    const Measurement& best = section.measurements[section.ranking[place].best];
    table.rows[place].insert(table.rows[place].begin(),
                             {tag(best.device) + ' ' + comparison.devices[best.device].name,
                              side_of(best, comparison).name, best.kernel});
  }
  const std::string unranked = markdown_text(unranked_line(section, comparison));
  return markdown_part("Ranking on " + ranking_title(section), table) +
         (unranked.empty() ? "" : '\n' + unranked + '\n');
}

std::string markdown_history(const Comparison& comparison) {
  Table table{{{"series"}, {"finding"}}};
  for (const Series& series : comparison.history) {
    for (const std::string& finding : series_lines(series, comparison)) {
      table.rows.push_back({series_title(series, comparison), finding});
    }
  }
  return markdown_part(history_summary(comparison), table);
}

struct TestCase {
  enum class State { passed, failure, skipped };
  std::string name;
  State state;
  std::string message;
};

std::vector<TestCase> gate_cases(const Comparison& comparison) {
  std::vector<TestCase> cases;
  for (const Verdict& verdict : comparison.verdicts) {
    const TestCase::State state = fails(verdict, comparison.options)   ? TestCase::State::failure
                                  : verdict.outcome == Outcome::passed ? TestCase::State::passed
                                                                       : TestCase::State::skipped;
    cases.push_back({verdict_subject(verdict, comparison), state,
                     join({name_of(verdict.outcome), verdict_detail(verdict)}, ": ")});
  }
  return cases;
}

std::vector<TestCase> screening_cases(const Comparison& comparison) {
  if (!comparison.options.fail_slow_device) return {};
  std::vector<TestCase> cases;
  cases.reserve(comparison.devices.size());
  for (const ComparedDevice& device : comparison.devices) {
    cases.push_back({comparison.sides[device.side].name + ": " + device.name,
                     TestCase::State::skipped, "no other device of its model ran the same work"});
  }
  for (const std::size_t device : comparison.screening.screened) {
    cases[device] = {cases[device].name, TestCase::State::passed, ""};
  }
  for (const SlowDevice& slow : comparison.screening.slow) {
    TestCase& test = cases[comparison.sections[slow.section].measurements[slow.measurement].device];
    if (test.state != TestCase::State::failure) test = {test.name, TestCase::State::failure, ""};
    test.message = join({test.message, slow_line(slow, comparison)}, "; ");
  }
  return cases;
}

Markup test_suite(const char* name, const std::vector<TestCase>& cases) {
  if (cases.empty()) return {};
  Markup elements;
  for (const auto& [title, state, message] : cases) {
    const Markup content =
        state == TestCase::State::passed
            ? Markup("<system-out>{}</system-out>", message)
            : Markup("<{0} message=\"{1}\">{1}</{0}>",
                     state == TestCase::State::failure ? "failure" : "skipped", message);
    elements +=
        Markup("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", name, title, content);
  }
  return Markup(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n"
      "{}  </testsuite>\n",
      name, cases.size(), std::ranges::count(cases, TestCase::State::failure, &TestCase::state),
      std::ranges::count(cases, TestCase::State::skipped, &TestCase::state), elements);
}

}  // namespace

std::string to_markdown(const Comparison& comparison) {
  if (comparison.options.history) return markdown_history(comparison);
  std::vector<std::string> parts{markdown_gate(comparison), markdown_screening(comparison),
                                 markdown_ranking(comparison)};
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
