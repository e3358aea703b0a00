// The only file that sees yaml-cpp. It takes events, not nodes, so that limits apply before anything is built.
#include "tester/files/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/limits.h"
#include "readers/streams/input.h"

namespace holdcheck::tester {
namespace {

using base::Diagnostic;
using base::InputError;

/// yaml-cpp may queue a token for every byte before it reports anything.

base::SourcePtr decodedYaml(const base::SourcePtr& file) {
    readers::Input input = readers::Input::ofText(file);
    std::string text(input.peek(base::kYamlFileSize.value + 1));
    base::kYamlFileSize.check(text.size(), base::fileLocation(file->name()));
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    base::SourcePtr source = base::makeSource(file->name(), text);
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos)
        throw InputError("this is not a text file", {source, base::Span::of(zero, zero + 1)});
    if (const std::size_t colon = text.find(":\u00a0"); colon != std::string::npos) {
        const base::Location space{source, base::Span::of(colon + 1, colon + 3)};
        const std::size_t lineStart = source->lineSpan(space.line()).begin;
        if (text.find_first_of("#\"'", lineStart) > colon)
            throw InputError("this is a no-break space, and YAML needs a plain one", space);
    }
    return source;
}

class YamlBuilder : public YAML::EventHandler {
public:
    explicit YamlBuilder(base::SourcePtr source) : source_(std::move(source)) {}

    YamlPtr root() const {
        return root_ ? root_ : std::make_shared<YamlNode>(YamlNode{.place = base::fileLocation(source_->name())});
    }

    base::Location placeOf(const YAML::Mark& mark, std::size_t length = 1) const {
        const std::size_t size = source_->text().size();
        const std::size_t begin = std::min<std::size_t>(std::max(mark.pos, 0), size);
        return {source_, base::Span::of(begin, std::min(begin + length, size))};
    }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (root_) throw InputError("a test file holds one YAML document, and more follows here", placeOf(mark));
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        open(YamlNode::Kind::Empty, placeOf(mark), "", anchor);
        close();
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto named = anchors_.find(anchor);
        if (named == anchors_.end()) throw InputError("this alias stands inside what it names", placeOf(mark));
        base::kYamlNodes.check(nodes_ += named->second.size, placeOf(mark));
        attach(named->second.node);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        YamlNode& node = open(YamlNode::Kind::Scalar, placeOf(mark, writtenLength(mark, value)), tag, anchor);
        node.text = value;
        node.quoted = tag == "!";
        // Long text counts as several nodes, or aliases could multiply it unseen.
        constexpr std::size_t kBytesPerNode = 64;
        nodes_ += value.size() / kBytesPerNode;
        close();
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(YamlNode::Kind::List, placeOf(mark), tag, anchor);
    }
    void OnSequenceEnd() override { close(); }

    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(YamlNode::Kind::Map, placeOf(mark), tag, anchor);
    }
    void OnMapEnd() override { close(); }

private:
    struct Unfinished {
        std::shared_ptr<YamlNode> node;
        YAML::anchor_t anchor;
        std::size_t nodesBefore;
        std::map<std::string, base::Location> keys;
        YamlPtr key;  ///< Waiting for its value.
    };
    struct Anchored {
        YamlPtr node;
        std::size_t size;
    };

    std::size_t writtenLength(const YAML::Mark& mark, const std::string& value) const {
        const std::string_view rest = std::string_view(source_->text()).substr(placeOf(mark).span.begin);
        if (!rest.starts_with('"') && !rest.starts_with('\'')) return rest.starts_with(value) ? value.size() : 1;
        // yaml-cpp lets a quote run to the end of the file, which would swallow the tests that follow.
        const char escape = rest.front() == '"' ? '\\' : '\'';
        for (std::size_t at = 1; at < rest.size(); ++at) {
            if (rest[at] == escape && (escape == '\\' || rest.substr(at).starts_with("''"))) {
                ++at;
            } else if (rest[at] == rest.front()) {
                return at + 1;
            }
        }
        throw InputError("this quote is never closed", placeOf(mark));
    }

    YamlNode& open(YamlNode::Kind kind, base::Location place, const std::string& tag, YAML::anchor_t anchor) {
        // `!Done` is a tag to YAML, and so is the `!` of `! Done`.
        if (tag.size() > 1 || place.text() == "!")
            throw InputError(
                Diagnostic("YAML tags have no meaning here").label(place).help("put quotes around text with a `!`"));
        base::kYamlNesting.check(unfinished_.size(), place);
        if (kind != YamlNode::Kind::Scalar && !unfinished_.empty() && unfinished_.back().key)
            place = unfinished_.back().key->place;
        unfinished_.push_back({std::make_shared<YamlNode>(YamlNode{kind, std::move(place)}), anchor, nodes_++});
        return *unfinished_.back().node;
    }

    void close() {
        const Unfinished done = std::move(unfinished_.back());
        unfinished_.pop_back();
        base::kYamlNodes.check(nodes_, done.node->place);
        if (done.anchor != YAML::NullAnchor) anchors_[done.anchor] = {done.node, nodes_ - done.nodesBefore};
        attach(done.node);
    }

    void attach(const YamlPtr& node) {
        if (unfinished_.empty()) {
            root_ = node;
            return;
        }
        Unfinished& parent = unfinished_.back();
        if (parent.node->kind == YamlNode::Kind::List) return parent.node->items.push_back(node);
        if (parent.key) return parent.node->entries.push_back({std::move(parent.key), node});
        if (node->kind != YamlNode::Kind::Scalar) throw InputError("a key must be text", node->place);
        if (const auto [first, isNew] = parent.keys.emplace(node->text, node->place); !isNew) {
            throw InputError(Diagnostic(fmt::format("`{}` is given twice", node->text))
                                 .label(node->place)
                                 .label(first->second, "first here"));
        }
        base::kYamlKeys.check(parent.keys.size(), node->place);
        parent.key = node;
    }

    base::SourcePtr source_;
    std::vector<Unfinished> unfinished_;
    std::map<YAML::anchor_t, Anchored> anchors_;
    std::size_t nodes_ = 0;
    YamlPtr root_;
};

}  // namespace

const YamlEntry* YamlNode::find(std::string_view key) const {
    const auto found = std::ranges::find_if(entries, [&](const YamlEntry& entry) { return entry.key->text == key; });
    return found == entries.end() ? nullptr : &*found;
}

YamlPtr readYaml(const base::SourcePtr& file) {
    const base::SourcePtr source = decodedYaml(file);
    YamlBuilder builder(source);
    std::istringstream stream(source->text());
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) continue;
    } catch (const YAML::Exception& error) {
        throw InputError(Diagnostic("this is not valid YAML: " + error.msg)
                             .label(builder.placeOf(error.mark))
                             .help("indent with spaces, and put quotes around text that holds `: ` or a bracket"));
    }
    return builder.root();
}

}  // namespace holdcheck::tester
