#include "bench/report/style.hpp"

namespace cutcp::bench {

// Braces are doubled, as in any pattern.
Markup style_sheet() {
  return Markup(R"(
:root {{ color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2230; --soft: #5d6778;
  --rule: #e2e5eb; --track: #eef0f4; --good: #11733f; --bad: #b3261e; }}
@media (prefers-color-scheme: dark) {{ :root {{ --page: #12151b; --card: #1b2029; --ink: #e6e9ef;
  --soft: #9aa4b5; --rule: #2e3542; --track: #262c38; --good: #62cf93; --bad: #ff8d85; }} }}
.c0 {{ --c: #2f6fd0; }} .c1 {{ --c: #d9700f; }} .c2 {{ --c: #17907a; }} .c3 {{ --c: #a24fb8; }}
.c4 {{ --c: #cf4560; }} .c5 {{ --c: #7a8a1c; }} .c6 {{ --c: #2592b8; }} .c7 {{ --c: #8d6a4e; }}
.kernel {{ --c: #46536b; }} .binning {{ --c: #e3b341; }} .upload {{ --c: #b79ae0; }}
.download {{ --c: #62bfae; }} .other {{ --c: #c3c9d4; }}
* {{ box-sizing: border-box; print-color-adjust: exact; }}
body {{ margin: 0 auto; max-width: 1080px; padding: 32px 20px 48px; background: var(--page);
  color: var(--ink); font: 15px/1.45 system-ui, "Segoe UI", Lato, Helvetica, sans-serif; }}
h1 {{ margin: 0; font-size: 28px; }}
h2 {{ margin: 36px 0 2px; font-size: 21px; }}
h3 {{ margin: 0; font-size: 16px; }}
h2, p, li, .card {{ overflow-wrap: anywhere; }}
p {{ margin: 2px 0 10px; color: var(--soft); }}
small, .variant {{ color: var(--soft); font-size: 13px; font-weight: 400; }}
section, .card {{ background: var(--card); border: 1px solid var(--rule); border-radius: 10px;
  padding: 16px 20px; break-inside: avoid; }}
section {{ margin-top: 14px; overflow-x: auto; }}
section p {{ font-size: 13.5px; }}
.cards {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(230px, 1fr)); gap: 14px;
  margin-top: 18px; }}
.card {{ display: flex; flex-direction: column; border-top: 4px solid var(--c); }}
.card small {{ display: block; }}
.score {{ margin-top: auto; padding-top: 8px; font-size: 27px; font-weight: 700; }}
.badge {{ display: inline-block; min-width: 20px; margin-right: 7px; padding: 0 4px;
  border-radius: 5px; background: var(--c); color: #fff; font-size: 12px; font-weight: 700;
  line-height: 20px; text-align: center; }}
.notes {{ border-left: 4px solid #e3b341; }}
.notes ul {{ margin: 6px 0 0; padding-left: 20px; }}
table {{ width: 100%; min-width: 720px; border-collapse: collapse; font-size: 14px;
  font-variant-numeric: tabular-nums; }}
th, td {{ padding: 6px 14px 6px 0; text-align: left; }}
thead th {{ color: var(--soft); font-size: 12.5px; font-weight: 600; }}
tbody th {{ padding-top: 12px; }}
.ruled td {{ border-top: 1px solid var(--rule); vertical-align: top; }}
.ruled td small {{ display: block; }}
.chart, .provenance {{ table-layout: fixed; overflow-wrap: anywhere; }}
.chart td {{ padding-block: 3px; }}
.number {{ text-align: right; white-space: nowrap; }}
.finding {{ white-space: nowrap; }}
.faster {{ color: var(--good); font-weight: 600; }}
.slower, .fault {{ color: var(--bad); font-weight: 600; }}
.noise {{ color: var(--soft); }}
.key {{ margin-right: 16px; }}
.key::before {{ content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px;
  border-radius: 2px; background: var(--c); }}
svg {{ display: block; width: 100%; overflow: visible; }}
svg text {{ fill: var(--soft); font-size: 12px; font-weight: 400; }}
svg rect, svg circle {{ fill: var(--c); }}
svg .track {{ fill: var(--track); }}
svg line {{ stroke: var(--rule); }}
svg polyline {{ fill: none; stroke: var(--c); stroke-width: 2.5; }}
.phases text {{ fill: #1b2230; }} .phases .on-kernel {{ fill: #fff; }}
.plot {{ min-width: 720px; }} .plot g {{ opacity: 0.8; }}
.legend {{ columns: 2 380px; margin-top: 8px; font-size: 14px; line-height: 26px; }}
.legend div {{ overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }}
.legend svg {{ display: inline; width: 44px; }}
)");
}

Markup color_class(std::size_t contender) {
  return Markup("c{}", contender % 8);
}

Markup badge(std::size_t contender) {
  return Markup("<span class='badge {}'>{}</span>", color_class(contender), contender + 1);
}

}  // namespace cutcp::bench
