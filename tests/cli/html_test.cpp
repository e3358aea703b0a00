#include "cli/render/html.h"

#include <algorithm>

#include "cli/render/diagnostic_html.h"
#include "cli/simulate/html/time_scale.h"
#include "tests/support/catch.h"

namespace holdcheck::cli {

TEST_CASE("Any bytes are text in a page") {
    CHECK(tag("p", {{"title", "\"><b>"}, {"class", ""}}, "<i>&\x1b\xff\xc3\xa9").markup() ==
          "<p title=\"&quot;&gt;&lt;b&gt;\">&lt;i&gt;&amp;\\x1b\\xff\xc3\xa9</p>");
    CHECK(prose("`a<b` and ` alone").markup() == "<code>a&lt;b</code> and ` alone");
    const std::string page = htmlPage("</title>", {});
    CHECK_CONTAINS(page, "<title>&lt;/title&gt;</title>");
    CHECK_CONTAINS(page, "default-src 'none'");
}

TEST_CASE("Bars share one scale, and may all be empty") {
    const std::string chart = barChart({{"held", Fill::Stripes}, {"other"}}, {{"a", {1, 3}}, {"b", {2, 0}}}).markup();
    CHECK_CONTAINS(chart, R"(<rect class="solid" x="25%" y="0" width="75%")");
    CHECK_CONTAINS(chart, R"(<rect class="stripes" x="0%" y="0" width="50%")");
    CHECK(barChart({{"held"}}, {{"a", {0}}}).markup().find("<rect") == std::string::npos);
    CHECK(roundCeiling(2048) == 5000);
    CHECK(roundCeiling(0) == 1);
}

TEST_CASE("Labels nest under their source text, and one that overlaps another is cut to it") {
    const base::SourcePtr source = base::makeSource("a.sub", "x = a / b < 1\n");
    const auto finding = base::Diagnostic("m")
                             .label({source, {8, 9}}, "0")
                             .label({source, {4, 9}}, "error")
                             .label({source, {8, 13}}, "late");
    CHECK_CONTAINS(
        diagnosticHtml(finding).markup(),
        R"(<code>x = <span class="mark"><span>a / <span class="mark"><span><span class="mark primary"><span>b</span>)"
        "<small>0</small></span></span><small>late</small></span></span><small>error</small></span> &lt; 1</code>");
}

TEST_CASE("A time scale gives seconds room beside days") {
    const TimeScale scale(0, 30 * base::kDay, {2, 10, 310});
    CHECK_FALSE(scale.isEven());
    CHECK(scale.at(10) - scale.at(2) > 0.04);
    CHECK(scale.at(310) < 0.5);
    for (const base::Seconds time : {0, 1, 10, 200, 86400})
        CHECK(std::abs(scale.timeAt(scale.at(time)) - static_cast<double>(time)) < 1e-3);

    std::vector<Tick> ticks = scale.ticks({10});
    CHECK(ticks.front().label == "0:00:10");
    std::erase_if(ticks, [](const Tick& tick) { return tick.minor; });
    std::ranges::sort(ticks, {}, &Tick::at);
    for (std::size_t i = 1; i < ticks.size(); ++i) CHECK(ticks[i].at - ticks[i - 1].at >= labelShare(7, true));

    CHECK(TimeScale(0, 100, {25, 500}).at(50) == 0.5);
    CHECK(TimeScale(5, 5).to() == 6);
}

}  // namespace holdcheck::cli
