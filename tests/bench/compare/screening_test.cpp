#include "bench/compare/fixtures.hpp"
#include "cutcp/internal/comparing.hpp"

namespace cutcp::bench {
namespace {

Report cluster(const std::vector<double>& seconds) {
  Report report;
  for (const double time : seconds) {
    report.results.push_back(on_rank(tiled(time), static_cast<int>(report.results.size())));
  }
  return report;
}

// Such as "1 kernel": each slow result's place, and what is slow in it.
std::vector<std::string> slow_parts(Report report) {
  mark_slow_devices(report);
  std::vector<std::string> found;
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    std::string parts;
    for (const auto& part : report.results[i].slow) parts += ' ' + part.first;
    if (!parts.empty()) found.push_back(std::to_string(i) + parts);
  }
  return found;
}

std::vector<std::string> slow_after(double seconds, Change change) {
  Report report = cluster({1, seconds});
  change(report.results[1]);
  return slow_parts(report);
}

TEST(Screening, FindsSlowDevicesAmongTwoOrMore) {
  EXPECT_THAT(slow_parts(cluster({1.2, 1})), ElementsAre("0 kernel solve"));
  EXPECT_THAT(slow_parts(cluster({1.3, 1, 1.3})), ElementsAre("0 kernel solve", "2 kernel solve"));
  EXPECT_THAT(result_table(cluster({1, 1.2})),
              HasSubstr("slow: GPU (rank 1): water:100 with tiled, portable: kernel time "
                        "+20.0% (1.20 s against 1.00 s)"));
}

TEST(Screening, SeesASlowHostAndASlowBus) {
  EXPECT_THAT(slow_after(1, [](Result& r) { r.solve_samples = samples_around(3); }),
              ElementsAre("1 solve"));
  EXPECT_THAT(slow_after(1, [](Result& r) { r.phases.download *= 2; }), ElementsAre("1 transfer"));
}

TEST(Screening, SeesADeviceThatThrottlesUnderLoad) {
  const auto slow_of = [](const std::vector<double>& shares, int seconds) {
    Report report = cluster(std::vector(shares.size(), 0.01));
    for (std::size_t i = 0; i < shares.size(); ++i) {
      report.results[i] = throttled(report.results[i], shares[i], seconds);
    }
    return slow_parts(report);
  };
  for (const int seconds : {10, 50, 100}) {
    EXPECT_THAT(slow_of({1, 0.4, 0.99}, seconds), ElementsAre("1 sustained")) << seconds;
    EXPECT_THAT(slow_of({1, 0.85, 0.99}, seconds), ElementsAre("1 sustained")) << seconds;
  }
  EXPECT_THAT(slow_of({0.4, 0.4}, 50), ElementsAre("0 sustained", "1 sustained"));
  EXPECT_THAT(slow_of({0.9, 0.88, 0.91}, 50), IsEmpty());
}

TEST(Screening, SeesAStallInTheMiddleOfALoad) {
  Result stalled = throttled(tiled(0.01), 0.4);
  auto& series = stalled.sustained->series;
  std::rotate(series.begin(), series.begin() + 25, series.end());
  const Report report = report_of({on_rank(throttled(tiled(0.01), 1), 0), on_rank(stalled, 1)});
  EXPECT_THAT(slow_parts(report), ElementsAre("1 sustained"));
}

TEST(Screening, ScatterAndOneLuckyDeviceAccuseNobody) {
  EXPECT_THAT(slow_parts(cluster({1, 1.04})), IsEmpty());
  EXPECT_THAT(slow_parts(cluster({1, 1.01, 0.85, 1.02, 0.99, 1})), IsEmpty());
  Report brief_transfers = cluster({1, 1});
  brief_transfers.results[0].phases = {0, 1e-6, 1e-6};
  brief_transfers.results[1].phases = {0, 9e-6, 9e-6};
  EXPECT_THAT(slow_parts(brief_transfers), IsEmpty());
}

TEST(Screening, SiblingsAreOneModelDoingTheSameWork) {
  EXPECT_THAT(slow_after(2, [](Result& r) { r.device.name = "older GPU"; }), IsEmpty());
  EXPECT_THAT(slow_after(2, [](Result& r) { r.kernel.name = "classic"; }), IsEmpty());
  EXPECT_THAT(slow_after(2, [](Result& r) { r.settings.cutoff = 16; }), IsEmpty());
  EXPECT_THAT(compare_files({tiled(1)}, {tiled(2)}).screening.slow, IsEmpty());
}

TEST(Screening, TakesAFileForEachNode) {
  const Results nodes{on_host(tiled(1), "n1"), on_host(tiled(1.3), "n2"), on_host(tiled(1), "n3")};
  const std::vector<Side> apart{side_of({nodes[0]}), side_of({nodes[1]}), side_of({nodes[2]})};
  for (const std::vector<Side>& sides : {{side_of(nodes)}, apart}) {
    const Comparison comparison = compare({sides});
    EXPECT_THAT(findings_text(comparison),
                AllOf(HasSubstr("GPU on n2"), HasSubstr("3 of 3 devices"), HasSubstr("1 slow")));
    EXPECT_THAT(to_csv(comparison), HasSubstr("kernel=1.3 solve=1.3"));
    EXPECT_FALSE(comparison.failed);
    EXPECT_TRUE(compare({sides, {.fail_slow_device = true}}).failed);
  }
}

TEST(Screening, FilesWithoutHostsAreNodesOnRequest) {
  Side side = runs_of({1, 1.3, 1});
  side.run_names = {"a.json", "b.json", "c.json"};
  EXPECT_THAT(findings_text(compare({{side}})), IsEmpty());
  EXPECT_THAT(findings_text(compare({{side}, {.nodes = true}})), HasSubstr("GPU on b.json"));
}

TEST(Screening, NeverPassesInSilence) {
  const CompareOptions options{.fail_slow_device = true};
  EXPECT_FALSE(compare({{runs_of({1, 1})}, options}).failed);
  EXPECT_TRUE(compare({{side_of({tiled(1), tiled(1), wrong(tiled(1))})}, options}).failed);
  EXPECT_TRUE(compare({{runs_of({1})}, options}).failed);
  const Comparison odd =
      compare({{side_of({tiled(1), tiled(1), result_of("other", "tiled", 1)})}, options});
  EXPECT_TRUE(odd.failed);
  EXPECT_THAT(findings_text(odd), HasSubstr("not judged: other on run 3"));
}

TEST(Screening, FindsANodeThatLacksAGpu) {
  const auto node = [](const std::string& host, int gpus, const char* model = "GPU") {
    Result cpu = on_host(result_of("CPU", "vector", 9), host);
    cpu.device.type = "cpu";
    Report report = report_of({cpu});
    for (int n = 0; n < gpus; ++n) {
      report.results.push_back(on_host(result_of(model, "tiled", 1), host, std::to_string(n)));
    }
    return report;
  };
  const auto screened = [](const std::vector<Report>& nodes) {
    return compare({{{"rack", nodes}}, {.fail_slow_device = true}});
  };
  EXPECT_FALSE(screened({node("a", 2), node("b", 2), node("c", 4, "other")}).failed);
  for (const int left : {0, 1}) {
    const Comparison comparison = screened({node("a", 2), node("b", left), node("c", 2)});
    EXPECT_TRUE(comparison.failed);
    const std::string finding = fmt::format("b has {} of GPU, where another node has 2", left);
    for (const auto view : {findings_text, to_junit})
      EXPECT_THAT(view(comparison), HasSubstr(finding));
  }
}

TEST(Screening, WarnsOfRanksThatShareADevice) {
  const auto shared = [](const Result& a, const Result& b) {
    return shared_devices(report_of({on_rank(a, 0), on_rank(b, 1)}));
  };
  const Result first = on_host(tiled(1), "n1", "01:00.0");
  EXPECT_THAT(shared(first, first), ElementsAre(HasSubstr("ranks 0, 1 share one GPU")));
  EXPECT_THAT(shared(first, on_host(tiled(1), "n1", "02:00.0")), IsEmpty());
  EXPECT_THAT(shared(first, on_host(tiled(1), "n2", "01:00.0")), IsEmpty());
  EXPECT_THAT(shared(on_host(tiled(1), "n1"), on_host(tiled(1), "n1")),
              ElementsAre(HasSubstr("may share")));
  EXPECT_THAT(shared(tiled(1), tiled(1)), IsEmpty());

  // The GPUs of an MI300A node differ only in the PCI domain, which ROCm leaves out.
  Result rocm = on_host(tiled(1), "n1", "0000:02:00.0");
  rocm.device.platform = "AMD Accelerated Parallel Processing";
  EXPECT_THAT(shared(rocm, changed(rocm, [](Result& r) { r.device.index = 1; })), IsEmpty());
  EXPECT_THAT(shared(rocm, rocm), ElementsAre(HasSubstr("may share")));
}

}  // namespace
}  // namespace cutcp::bench
