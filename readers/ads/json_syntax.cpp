#include <nlohmann/json.hpp>
#include <utility>

#include "readers/ads/syntaxes.h"

namespace holdcheck::readers {
namespace {

/// HTCondor writes bytes that are not UTF-8 as they are, which the parser refuses. So each byte becomes a character.
std::string widened(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        const auto code = static_cast<unsigned char>(byte);
        if (code >= 0x80) text += static_cast<char>(0xc0 | code >> 6);
        text += static_cast<char>(code >= 0x80 ? code & 0xbf : code);
    }
    return text;
}

std::string narrowed(std::string_view text) {
    std::string bytes;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool isPair = (text[at] & 0xfe) == 0xc2;
        bytes += isPair ? static_cast<char>((text[at] & 1) << 6 | text[at + 1]) : text[at];
        if (isPair) ++at;
    }
    return bytes;
}

/// Takes the parser's events. Lists and nested ads become text in new syntax.
class JsonAdFields final : public nlohmann::json::json_sax_t {
public:
    JsonAdFields(RawAd& ad, bool isWidened) : ad_(ad), isWidened_(isWidened) {}

    bool null() override { return value("undefined"); }
    bool boolean(bool truth) override { return value(truth ? "true" : "false"); }
    bool number_integer(number_integer_t number) override { return value(std::to_string(number)); }
    bool number_unsigned(number_unsigned_t number) override { return value(std::to_string(number)); }
    bool number_float(number_float_t, const string_t& written) override { return value(written); }
    bool binary(binary_t&) override { return false; }

    bool string(string_t& text) override {
        if (isWidened_) text = narrowed(text);
        constexpr std::string_view kOpen = "/Expr(";
        constexpr std::string_view kClose = ")/";
        if (text.starts_with(kOpen) && text.ends_with(kClose))
            return value(std::string_view(text).substr(kOpen.size(), text.size() - kOpen.size() - kClose.size()));
        if (depth_ > 1) return value(newSyntaxString(text));
        ad_.fields.push_back({name_, ad_.keep(text), AdField::Form::String});
        return true;
    }

    bool key(string_t& name) override {
        if (depth_ == 1) {
            name_ = ad_.keep(name);
        } else {
            text_.append(followsValue_ ? ";" : "").append(newSyntaxName(name)) += '=';
            followsValue_ = false;
        }
        return true;
    }

    bool start_object(std::size_t) override { return open('['); }
    bool end_object() override { return close("]"); }
    bool start_array(std::size_t) override { return open('{'); }
    bool end_array() override { return close("}"); }

    bool parse_error(std::size_t position, const std::string&, const nlohmann::json::exception&) override {
        ad_.markDamaged("this is not valid JSON", position > 0 ? position - 1 : 0);
        return false;
    }

private:
    bool value(std::string_view text) {
        text_.append(followsValue_ ? "," : "").append(text);
        followsValue_ = depth_ > 1;
        if (depth_ == 1)
            ad_.fields.push_back({name_, ad_.keep(std::exchange(text_, {})), AdField::Form::NewExpression});
        return true;
    }

    bool open(char bracket) {
        if (depth_++ > 0) text_.append(followsValue_ ? "," : "") += bracket;
        followsValue_ = false;
        return true;
    }

    bool close(std::string_view bracket) {
        followsValue_ = false;
        return --depth_ == 0 || value(bracket);
    }

    RawAd& ad_;
    bool isWidened_;
    std::string_view name_;
    std::string text_;
    int depth_ = 0;
    bool followsValue_ = false;
};

bool takeJsonAd(std::string_view& text, const AdFile&, RawAd& ad) {
    if (!takeFrame(text, frameJsonAd, ad)) return false;
    const auto parse = [&](std::string_view json, bool isWidened) {
        JsonAdFields fields(ad, isWidened);
        return nlohmann::json::sax_parse(json.begin(), json.end(), &fields);
    };
    if (!ad.damage.empty() || parse(ad.text, false)) return true;
    ad.fields.clear();
    if (parse(widened(ad.text), true)) ad.damage.clear();
    return true;
}

}  // namespace

const AdSyntax kJsonAdSyntax{[](std::string_view text) { return endOfWholeFrames(text, frameJsonAd); }, takeJsonAd};

}  // namespace holdcheck::readers
