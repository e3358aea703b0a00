#include "cli/eval/batch.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "cli/command.h"
#include "cli/render/step_tree.h"
#include "evaluator/aggregate.h"
#include "evaluator/compiled.h"
#include "grammar/parser.h"
#include "readers/streams/lines.h"

namespace holdcheck::cli {
namespace {

std::optional<std::string> batchField(const Json& question, const char* key) {
    const auto found = question.find(key);
    if (found == question.end() || found->is_null()) return std::nullopt;
    if (!found->is_string()) throw base::InputError(fmt::format("`{}` must be a string", key));
    return found->get<std::string>();
}

std::optional<evaluator::Ad> batchAd(const Json& question, const char* key, const htcondor::Release& release) {
    const std::optional<std::string> text = batchField(question, key);
    if (!text) return std::nullopt;
    const grammar::Parsed parsed = grammar::parse(base::MappedText::generated(*text), release, grammar::Syntax::New);
    if (!parsed.expression) throw base::InputError(fmt::format("cannot read `{}`: {}", key, parsed.error.message));
    if (parsed.expression->root.kind != grammar::Kind::Record)
        throw base::InputError(fmt::format("`{}` must be an ad such as `[a = 1; b = 2]`", key));
    return evaluator::toAd(parsed.expression, parsed.expression->root);
}

Json answerBatchLine(std::string_view line, evaluator::Context context) {
    const auto checkDepth = [](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
        base::kNesting.check(static_cast<std::size_t>(depth));
        return true;
    };
    const Json question = Json::parse(line, checkDepth, false);
    if (!question.is_object()) throw base::InputError("this line is not a JSON object");
    const std::optional<std::string> text = batchField(question, "expr");
    if (!text) throw base::InputError("this line has no `expr`");
    evaluator::Ad ad = batchAd(question, "ad", context.release).value_or(evaluator::Ad());
    const std::optional<evaluator::Ad> target = batchAd(question, "target", context.release);
    if (target) context.target = &*target;

    const grammar::Parsed parsed = grammar::parse(base::MappedText::generated(*text), context.release);
    if (!parsed.expression) return {{"type", "syntax-error"}, {"value", ""}, {"message", parsed.error.message}};
    return toJson(evaluator::Compiled::compile(parsed.expression, ad, context.release)->run(ad, context).value);
}

}  // namespace

int evaluateBatch(const std::string& path, const evaluator::Context& context, Console& console) {
    readers::Input input = readers::Input::open(path);
    int status = kExitFine;
    for (readers::InputLines lines(input); lines.next();) {
        if (base::trim(lines.text()).empty()) continue;
        Json answer;
        try {
            answer = answerBatchLine(lines.text(), context);
        } catch (const base::InputError& error) {
            // It still gets its line, so that the answers after it stay beside their questions.
            answer = {{"type", "refused"}, {"value", ""}, {"message", error.what()}};
            console.complain(base::Diagnostic(error.diagnostic()).label(lines.location()));
            status = kExitCannotRun;
        }
        console.write(renderJsonLine(answer));
    }
    return status;
}

}  // namespace holdcheck::cli
