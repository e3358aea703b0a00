#include "evaluator/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <new>

namespace holdcheck::evaluator {
namespace {

// PCRE2's match limit starts afresh at each position of the subject and misses scanning, so it bounds the work only
// for short subjects. Those get a quick try; whatever that cannot settle is matched again with every step counted.
constexpr std::size_t kQuickSubjectSize = 512;
constexpr std::uint32_t kQuickMatchLimit = 250;
constexpr std::uint32_t kRegexHeapKiB = 64 * 1024;
constexpr std::uint32_t kUsableGroups = 10;

std::uint32_t pcreOptions(std::string_view letters) {
    const auto flag = [&](char letter, std::uint32_t option) {
        return letters.find(letter) != std::string_view::npos ? option : 0;
    };
    return flag('i', PCRE2_CASELESS) | flag('m', PCRE2_MULTILINE) | flag('s', PCRE2_DOTALL) | flag('x', PCRE2_EXTENDED);
}

bool ranOutOfRoom(int status) {
    return status == PCRE2_ERROR_MATCHLIMIT || status == PCRE2_ERROR_JIT_STACKLIMIT ||
           status == PCRE2_ERROR_DEPTHLIMIT || status == PCRE2_ERROR_HEAPLIMIT || status == PCRE2_ERROR_NOMEMORY;
}

}  // namespace

struct PcreFree {
    void operator()(pcre2_code* code) const { pcre2_code_free(code); }
    void operator()(pcre2_match_data* data) const { pcre2_match_data_free(data); }
    void operator()(pcre2_match_context* context) const { pcre2_match_context_free(context); }
};

struct MatchMeter {
    std::size_t position = 0;
    std::size_t steps = 0;

    static int count(pcre2_callout_block* block, void* data) {
        auto& meter = *static_cast<MatchMeter*>(data);
        const auto [from, to] = std::minmax(meter.position, block->current_position);
        meter.steps += 1 + (to - from) / 16;
        meter.position = block->current_position;
        return meter.steps > base::kRegexWork.value ? PCRE2_ERROR_MATCHLIMIT : 0;
    }
};

/// What PCRE2 needs for a match, once for each thread.
struct MatchScratch {
    std::unique_ptr<pcre2_match_data, PcreFree> data{pcre2_match_data_create(kUsableGroups, nullptr)};
    std::unique_ptr<pcre2_match_context, PcreFree> quick{pcre2_match_context_create(nullptr)};
    std::unique_ptr<pcre2_match_context, PcreFree> metered{pcre2_match_context_create(nullptr)};
    MatchMeter meter;

    MatchScratch() {
        if (!data || !quick || !metered) throw std::bad_alloc();
        pcre2_set_match_limit(quick.get(), kQuickMatchLimit);
        pcre2_set_heap_limit(quick.get(), kRegexHeapKiB);
        pcre2_set_heap_limit(metered.get(), kRegexHeapKiB);
        pcre2_set_callout(metered.get(), MatchMeter::count, &meter);
    }

    static MatchScratch& ofThisThread() {
        thread_local MatchScratch scratch;
        return scratch;
    }
};

class Regex::Code {
public:
    Code(std::string_view pattern, std::string_view options, Use use)
        : pattern_(pattern), options_(pcreOptions(options)) {
        int error = 0;
        quick_.reset(compile(0, error));
        if (quick_) {
            if (use == Use::Often) pcre2_jit_compile(quick_.get(), PCRE2_JIT_COMPLETE);
            return;
        }
        std::array<PCRE2_UCHAR, 256> message{};
        pcre2_get_error_message(error, message.data(), message.size());
        problem_ = reinterpret_cast<const char*>(message.data());
    }

    const std::string& problem() const { return problem_; }

    /// PCRE2's status, with the groups in this thread's scratch.
    int match(std::string_view subject, std::size_t from, std::uint32_t options, Budget& budget) {
        if (!quick_) return PCRE2_ERROR_NULL;
        MatchScratch& scratch = MatchScratch::ofThisThread();
        const auto attempt = [&](const pcre2_code* code, pcre2_match_context* context) {
            return pcre2_match(code, reinterpret_cast<PCRE2_SPTR>(subject.data()), subject.size(), from, options,
                               scratch.data.get(), context);
        };
        if (subject.size() <= kQuickSubjectSize) {
            budget.spend(4 * (subject.size() + 1));
            const int status = attempt(quick_.get(), scratch.quick.get());
            if (!ranOutOfRoom(status)) return status;
        }
        std::call_once(meteredOnce_, [&] {
            int error = 0;
            metered_.reset(compile(PCRE2_AUTO_CALLOUT, error));
        });
        if (!metered_) base::kRegexWork.refuse();
        scratch.meter = {.position = from};
        const int status = attempt(metered_.get(), scratch.metered.get());
        if (ranOutOfRoom(status)) base::kRegexWork.refuse();
        budget.spend(scratch.meter.steps + 1);
        if (status == PCRE2_ERROR_NOMATCH) budget.spendBytes(subject.size() - from);
        return status;
    }

private:
    pcre2_code* compile(std::uint32_t more, int& error) const {
        PCRE2_SIZE offset = 0;
        return pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern_.data()), pattern_.size(), options_ | more, &error,
                             &offset, nullptr);
    }

    std::string pattern_;
    std::uint32_t options_;
    std::string problem_;
    std::unique_ptr<pcre2_code, PcreFree> quick_;
    std::unique_ptr<pcre2_code, PcreFree> metered_;
    std::once_flag meteredOnce_;
};

Regex::Regex(std::string_view pattern, std::string_view options, Use use)
    : code_(std::make_unique<Code>(pattern, options, use)) {}
Regex::Regex(Regex&& other) noexcept = default;
Regex& Regex::operator=(Regex&& other) noexcept = default;
Regex::~Regex() = default;

const std::string& Regex::problem() const { return code_->problem(); }

View Regex::test(View subject, Budget& budget) const {
    if (subject.type != Type::String) return subject.type == Type::Undefined ? subject : View::error();
    const int status = code_->match(*subject.string, 0, 0, budget);
    return status >= 0 || status == PCRE2_ERROR_NOMATCH ? View::ofBoolean(status >= 0) : View::error();
}

std::optional<Regex::Groups> Regex::find(std::string_view subject, std::size_t from, Start start,
                                         Budget& budget) const {
    const std::uint32_t options = start == Start::Anywhere   ? 0
                                  : start == Start::NotEmpty ? PCRE2_NOTEMPTY
                                                             : PCRE2_NOTEMPTY_ATSTART | PCRE2_ANCHORED;
    const int status = code_->match(subject, from, options, budget);
    if (status < 0) return status == PCRE2_ERROR_NOMATCH ? std::optional(Groups()) : std::nullopt;
    const PCRE2_SIZE* const ends = pcre2_get_ovector_pointer(MatchScratch::ofThisThread().data.get());
    Groups groups(status == 0 ? kUsableGroups : static_cast<std::size_t>(status));
    for (std::size_t i = 0; i < groups.size(); ++i)
        if (ends[2 * i] != PCRE2_UNSET) groups[i] = subject.substr(ends[2 * i], ends[2 * i + 1] - ends[2 * i]);
    return groups;
}

}  // namespace holdcheck::evaluator
