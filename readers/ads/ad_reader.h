#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "evaluator/ad.h"
#include "htcondor/release.h"
#include "readers/ads/chunks.h"

namespace holdcheck::readers {

/// Which attributes of each record are decoded, and into what.
struct AdOptions {
    /// Records are read into a copy of this ad, so an expression compiled against it works on every record.
    /// What it holds stays, unless a record has an attribute of the same name.
    evaluator::Ad layout;
    /// If false, only `wanted` is decoded, and whatever expressions in the record reach from there.
    bool everything = true;
    std::vector<std::string> wanted;
    htcondor::Release release;

    /// Adds every name in `expression` to `wanted`. False if it can read attributes that it does not name.
    bool want(const grammar::Expression& expression);
    /// Options for just what these expressions, and those in `layout`, can reach.
    static AdOptions reachableFrom(const std::vector<grammar::ExpressionPtr>& expressions, evaluator::Ad layout,
                                   const htcondor::Release& release);
};

/// Turns chunks into ads, one after another. Plain literals are read directly, and expressions that differ only in
/// their literals are parsed once. A thread needs a decoder of its own; what a record gives does not depend on the
/// records before it.
class AdDecoder {
public:
    explicit AdDecoder(AdOptions options);
    AdDecoder(AdDecoder&&) noexcept;
    ~AdDecoder();

    /// `chunk` must outlive its records.
    void start(const AdChunk& chunk);
    /// Moves to the next record, damaged or not; false at the end of the chunk. Throws LimitError.
    bool next();

    /// Decodes more of the record, which may show it to be damaged.
    void decodeAlso(bool (*isWanted)(std::string_view name));

    /// Where and why the record cannot be read; null if it is sound.
    const base::Diagnostic* damage() const;
    /// Each record replaces the last in the same object.
    const evaluator::Ad& ad() const;
    /// The `*** ...` line after the record in a history file; else empty.
    std::string_view banner() const;
    /// The first line of the record.
    base::Location location() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

/// Every ad of a file on one thread, in any of the formats of AdFormat, plain or compressed:
///
///     AdReader reader(Input::open(path), options);
///     while (reader.next())
///         if (!reader.record().damage()) use(reader.record().ad());
class AdReader {
public:
    /// Throws InputError if the input is neither empty nor ads.
    AdReader(Input input, AdOptions options) : chunker_(std::move(input)), decoder_(std::move(options)) {}

    /// False at the end. Throws InputError if the file cannot be read further.
    bool next();
    AdDecoder& record() { return decoder_; }
    const AdDecoder& record() const { return decoder_; }

private:
    AdChunker chunker_;
    AdChunk chunk_;
    AdDecoder decoder_;
};

}  // namespace holdcheck::readers
