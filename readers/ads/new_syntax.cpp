#include "base/text.h"
#include "readers/ads/syntaxes.h"

namespace holdcheck::readers {
namespace {

/// The length of the first `name = value` in the body of a record.
std::size_t lengthOfNewField(std::string_view body) {
    int depth = 0;
    char quote = 0;
    for (std::size_t at = 0; at < body.size(); ++at) {
        const char c = body[at];
        if (quote != 0) {
            if (c == '\\') ++at;
            if (c == quote) quote = 0;
            continue;
        }
        if (c == ';' && depth == 0) return at;
        if (c == '"' || c == '\'') quote = c;
        if (c == '[') ++depth;
        if (c == ']') --depth;
    }
    return body.size();
}

std::optional<AdField> splitNewField(std::string_view text) {
    if (!text.starts_with('\'')) return splitAssignment(text);
    const std::size_t close = text.find('\'', 1);
    const std::string_view rest = base::trim(text.substr(close + 1));
    if (!rest.starts_with('=')) return std::nullopt;
    return AdField{text.substr(1, close - 1), rest.substr(1)};
}

bool takeNewAd(std::string_view& text, const AdFile&, RawAd& ad) {
    if (!takeFrame(text, frameNewAd, ad)) return false;
    if (!ad.damage.empty()) return true;
    for (std::string_view body = ad.text.substr(1, ad.text.size() - 2); !body.empty();) {
        const std::size_t length = lengthOfNewField(body);
        const std::string_view written = base::trim(body.substr(0, length));
        body.remove_prefix(std::min(length + 1, body.size()));
        if (written.empty()) continue;
        if (const std::optional<AdField> field = splitNewField(written))
            ad.fields.push_back({field->name, field->text, AdField::Form::NewExpression});
        else
            ad.markDamaged("this is not `Name = value`", static_cast<std::size_t>(written.data() - ad.text.data()));
    }
    return true;
}

}  // namespace

const AdSyntax kNewAdSyntax{[](std::string_view text) { return endOfWholeFrames(text, frameNewAd); }, takeNewAd};

}  // namespace holdcheck::readers
