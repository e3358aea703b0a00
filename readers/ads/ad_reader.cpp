#include "readers/ads/ad_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <unordered_map>

#include "base/limits.h"
#include "grammar/template_parser.h"
#include "grammar/whole_number.h"
#include "readers/ads/syntaxes.h"

namespace holdcheck::readers {

using base::Diagnostic;
using evaluator::Slot;
using evaluator::Value;

class AdDecoder::State {
public:
    explicit State(AdOptions options) : options_(std::move(options)), parser_(options_.release) { forget(); }

    void start(const AdChunk& chunk) {
        chunk_ = &chunk;
        rest_ = chunk.text;
        countedTo_ = chunk.text.data();
        line_ = chunk.firstLine;
    }

    bool next() {
        raw_.clear();
        damage_.reset();
        try {
            if (rest_.empty() || !syntaxOf(chunk_->file.format).take(rest_, chunk_->file, raw_)) return false;
            base::kRecordSize.check(raw_.text.size());
            if (chunk_->lacksBanner && raw_.banner.empty()) raw_.markDamaged("the file ends before this record does");
            if (raw_.damage.empty())
                decode();
            else
                damage_ = Diagnostic(raw_.damage).label(locate(raw_.text.data() + raw_.damageOffset));
        } catch (const base::LimitError& error) {
            if (error.diagnostic().location()) throw;
            throw base::LimitError(Diagnostic(error.diagnostic()).label(locate(raw_.text.data())));
        }
        return true;
    }

    void decodeAlso(bool (*isWanted)(std::string_view name)) {
        for (const AdField& field : raw_.fields)
            if (!damage_ && isWanted(field.name)) decodeField(ad_.slot(field.name), field);
    }

    const Diagnostic* damage() const { return damage_ ? &*damage_ : nullptr; }
    const evaluator::Ad& ad() const { return ad_; }
    const RawAd& raw() const { return raw_; }

    /// The line that holds `at`, which points into the record.
    base::Location locate(const char* at) const {
        // Lines are counted from the last place located, so that locating them all stays linear.
        const std::size_t between = countLineBreaks({std::min(countedTo_, at), std::max(countedTo_, at)});
        line_ = at < countedTo_ ? line_ - between : line_ + between;
        countedTo_ = at;
        const std::size_t begin = raw_.text.substr(0, static_cast<std::size_t>(at - raw_.text.data())).rfind('\n') + 1;
        return base::lineLocation(chunk_->file.name, line_, raw_.text.substr(begin));
    }

private:
    struct CachedExpression {
        grammar::ExpressionPtr expression;  ///< Null after a syntax error.
        std::string error;
        std::vector<Slot> reaches;
        bool reachesEverything = false;
    };

    // What is remembered across records is dropped when it passes these.
    static constexpr std::size_t kMostCachedBytes = 512 * std::size_t{1024};
    static constexpr Slot kMostExtraSlots = 10'000;

    void forget() {
        ad_ = options_.layout;
        cache_.clear();
        cachedBytes_ = 0;
        decoded_.clear();
        mayHaveSlot_.reset();
        wanted_.clear();
        for (const std::string& name : options_.wanted) wanted_.push_back(slotOf(name));
        firstExtraSlot_ = ad_.slotCount();
    }

    /// Most names are told from all wanted ones by this alone, which is far cheaper than looking them up.
    static std::size_t fingerprint(std::string_view name) {
        if (name.empty()) return 0;
        const auto letter = [&](std::size_t at) { return static_cast<std::size_t>(name[at] & 0x1f); };
        return ((letter(0) << 10 | letter(name.size() / 2) << 5 | letter(name.size() - 1)) ^ name.size() * 1237) %
               kFingerprints;
    }

    Slot slotOf(std::string_view name) {
        const std::size_t print = fingerprint(name);
        const Slot before = ad_.slotCount();
        const Slot slot = ad_.slot(name);
        if (!mayHaveSlot_[print] || slot >= before) isIndexStale_ = true;
        mayHaveSlot_[print] = true;
        return slot;
    }

    void decode() {
        if (cachedBytes_ > kMostCachedBytes || ad_.slotCount() - firstExtraSlot_ > kMostExtraSlots) forget();
        for (const Slot slot : decoded_) {
            if (slot < options_.layout.slotCount())
                ad_.set(slot, options_.layout.at(slot));
            else
                ad_.erase(slot);
        }
        decoded_.clear();
        if (options_.everything || !decodeReachable()) decodeAlso([](std::string_view) { return true; });
    }

    /// Goes in rounds, since expressions name further attributes. False if one of them can reach any attribute.
    bool decodeReachable() {
        ++record_;
        isIndexStale_ = true;
        pending_ = wanted_;
        for (std::size_t rounds = 0, at = 0; at < pending_.size() && !damage_;) {
            if (isIndexStale_) {
                if (++rounds > kMostRounds) return false;
                indexFields();
            }
            for (const std::size_t end = pending_.size(); at < end && !damage_; ++at) {
                FieldOfSlot& found = fieldOfSlot_[pending_[at]];
                if (found.presentIn != record_ || found.decodedIn == record_) continue;
                found.decodedIn = record_;
                const CachedExpression* parsed = decodeField(pending_[at], *found.field);
                if (parsed == nullptr) continue;
                if (parsed->reachesEverything) return false;
                pending_.insert(pending_.end(), parsed->reaches.begin(), parsed->reaches.end());
            }
        }
        return true;
    }

    [[gnu::flatten]] void indexFields() {
        const Slot count = ad_.slotCount();
        fieldOfSlot_.resize(count);
        for (const AdField& field : raw_.fields) {
            const std::size_t print = fingerprint(field.name);
            if (!mayHaveSlot_[print]) continue;
            Slot& slot = lastSlotOfPrint_[(print ^ print >> 7) % lastSlotOfPrint_.size()];
            if (slot >= count || !base::sameName(ad_.name(slot), field.name)) {
                const std::optional<Slot> found = ad_.findSlot(field.name);
                if (!found) continue;
                slot = *found;
            }
            fieldOfSlot_[slot].field = &field;
            fieldOfSlot_[slot].presentIn = record_;
        }
        isIndexStale_ = false;
    }

    /// Gives the expression, if the field is one.
    const CachedExpression* decodeField(Slot slot, const AdField& field) {
        decoded_.push_back(slot);
        if (field.text.size() > base::kLineSize.value) base::kLineSize.refuse();
        if (field.form == AdField::Form::String) {
            ad_.set(slot, Value::ofString(std::string(field.text)));
            return nullptr;
        }
        if (const grammar::WholeNumber number = grammar::readWholeNumber(field.text); number.isValid) {
            ad_.setScalar(slot, number.isReal ? evaluator::View::ofReal(static_cast<double>(number.value))
                                              : evaluator::View::ofInteger(number.value));
            return nullptr;
        }
        return decodeExpression(slot, field);
    }

    [[gnu::noinline]] const CachedExpression* decodeExpression(Slot slot, const AdField& field) {
        const std::string_view text = base::trim(field.text);
        const auto syntax = field.form == AdField::Form::NewExpression ? grammar::Syntax::New : grammar::Syntax::Old;
        if (std::optional<grammar::Literal> literal = grammar::readPlainLiteral(text, syntax)) {
            std::string* string = std::get_if<std::string>(&*literal);
            ad_.set(slot, string != nullptr ? Value::ofString(std::move(*string)) : Value::ofLiteral(*literal));
            return nullptr;
        }
        const CachedExpression& parsed = parseOnce(field.name, text, syntax);
        if (!parsed.expression)
            damage_ = Diagnostic(fmt::format("cannot read the value of `{}`: {}", field.name, parsed.error))
                          .label(locate(isInRecord(text) ? text.data() : raw_.text.data()));
        else if (parsed.expression->root.kind == grammar::Kind::Literal)
            ad_.set(slot, Value::ofLiteral(parsed.expression->root.literal));
        else
            ad_.set(slot, parsed.expression);
        return &parsed;
    }

    bool isInRecord(std::string_view text) const {
        return std::less_equal()(raw_.text.data(), text.data()) &&
               std::less_equal()(text.data(), raw_.text.data() + raw_.text.size());
    }

    const CachedExpression& parseOnce(std::string_view name, std::string_view text, grammar::Syntax syntax) {
        key_.assign(syntax == grammar::Syntax::New ? "[" : "").append(name).append(" = ").append(text);
        if (const auto found = cache_.find(key_); found != cache_.end()) return found->second;

        const std::size_t line = locate(isInRecord(text) ? text.data() : raw_.text.data()).line();
        std::string written = fmt::format("{} = {}", name, text);
        const base::Span span = base::Span::of(written.size() - text.size(), written.size());
        const base::Location place{base::makeSource(chunk_->file.name, std::move(written), line), span};
        grammar::Parsed parsed = parser_.parse(base::MappedText(place), syntax);

        CachedExpression entry{std::move(parsed.expression), std::move(parsed.error.message)};
        if (entry.expression && !options_.everything) {
            AdOptions reached;
            entry.reachesEverything = !reached.want(*entry.expression);
            for (const std::string& other : reached.wanted) entry.reaches.push_back(slotOf(other));
        }
        cachedBytes_ += key_.size();
        return cache_.emplace(key_, std::move(entry)).first->second;
    }

    struct FieldOfSlot {
        const AdField* field = nullptr;
        std::uint64_t presentIn = 0;  ///< The number of a record, as is the next.
        std::uint64_t decodedIn = 0;
    };
    static constexpr std::size_t kFingerprints = 1 << 15;
    static constexpr std::size_t kMostRounds = 100;

    AdOptions options_;
    grammar::TemplateParser parser_;
    evaluator::Ad ad_;
    Slot firstExtraSlot_ = 0;
    std::vector<Slot> wanted_;
    std::bitset<kFingerprints> mayHaveSlot_;
    std::array<Slot, 1024> lastSlotOfPrint_{};  ///< A guess, which saves hashing the name.
    std::unordered_map<std::string, CachedExpression> cache_;
    std::size_t cachedBytes_ = 0;

    const AdChunk* chunk_ = nullptr;
    std::string_view rest_;
    mutable const char* countedTo_ = nullptr;
    mutable std::size_t line_ = 1;

    std::uint64_t record_ = 0;
    RawAd raw_;
    std::optional<Diagnostic> damage_;
    std::vector<FieldOfSlot> fieldOfSlot_;
    bool isIndexStale_ = true;
    std::vector<Slot> pending_;
    std::vector<Slot> decoded_;
    std::string key_;
};

AdDecoder::AdDecoder(AdOptions options) : state_(std::make_unique<State>(std::move(options))) {}
AdDecoder::AdDecoder(AdDecoder&&) noexcept = default;
AdDecoder::~AdDecoder() = default;

void AdDecoder::start(const AdChunk& chunk) { state_->start(chunk); }
bool AdDecoder::next() { return state_->next(); }
void AdDecoder::decodeAlso(bool (*isWanted)(std::string_view name)) { state_->decodeAlso(isWanted); }
const Diagnostic* AdDecoder::damage() const { return state_->damage(); }
const evaluator::Ad& AdDecoder::ad() const { return state_->ad(); }
std::string_view AdDecoder::banner() const { return state_->raw().banner; }
base::Location AdDecoder::location() const { return state_->locate(state_->raw().text.data()); }

bool AdReader::next() {
    while (!decoder_.next()) {
        if (!chunker_.next(chunk_)) return false;
        decoder_.start(chunk_);
    }
    return true;
}

}  // namespace holdcheck::readers
