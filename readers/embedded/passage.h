#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/mapped_text.h"
#include "readers/macros/read_options.h"

namespace holdcheck::readers {

/// The arm that is taken of each condition, both by number.
using Branches = std::map<std::size_t, std::size_t>;

/// Whether no run can take both.
bool exclude(const Branches& left, const Branches& right);

/// Text that a program or a template writes, if it takes certain branches.
struct Snippet {
    enum class Join {
        Plain,
        Guessed,  ///< What follows on its line may not be all there is, or may not belong there.
        Keyed,    ///< It is the key of a pair, such as a dict's, which may have nothing to do with HTCondor.
    };

    base::MappedText text;
    Branches branches;
    Join join = Join::Plain;
};

using Passage = std::vector<Snippet>;

Passage passageOf(base::MappedText text);
void extend(Passage& passage, const Passage& more);
/// Every branch, one after the other.
std::string plainText(const Passage& passage);

/// A hole that stands for what is written at `place`. Holes of one `name` have one value; it may be empty.
base::MappedText holeAt(const base::Location& place, std::string_view name);
/// A hole for a field such as `{name}`, unless the caller has defined that name.
base::MappedText fieldAt(const base::Location& place, std::string_view field, const ReadOptions& options);
/// `text` as if it were written at `place`.
base::MappedText textAt(const base::Location& place, std::string_view text);

/// A few runs that between them write every snippet, each as the snippets that it writes. There is always one.
/// If `most` are not enough, `missed` gets a snippet that none writes.
std::vector<std::vector<const Snippet*>> runsThrough(const Passage& passage, std::size_t most, const Snippet*& missed);

}  // namespace holdcheck::readers
