#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/diagnostic.h"
#include "base/mapped_text.h"
#include "base/text.h"

namespace holdcheck::readers {

/// A file that a DAG names, relative to the DAG's folder.
struct DagFile {
    std::string name;
    base::Location place;
};

/// One line of a DAG that has at least two words.
struct DagLine {
    const base::MappedText& text;
    std::string keyword;  ///< In capitals, with `-` for `_`.
    std::vector<std::string_view> words;
    base::Location description;  ///< The submit description that the line opens, if it does.

    struct Retry {
        int count = 0;
        std::optional<int> unlessExit;
    };

    /// Whether it declares a node that has a submit description.
    bool isNode() const;
    DagFile fileAt(std::size_t word) const;
    /// What a `RETRY` line says; nothing if it is malformed.
    std::optional<Retry> retry() const;
    base::Diagnostic complaintAboutRetry() const;
    /// The error, if the keyword is a near miss at one that changes what happens to a job.
    std::optional<base::Diagnostic> misspelling() const;
};

void forEachDagLine(const base::SourcePtr& source, const std::function<void(const DagLine&)>& visit);

/// A submit description whose nodes DAGMan retries.
struct DagRetry {
    std::string file;            ///< As in DagFile; empty if it is written in the DAG.
    base::Location description;  ///< If it is written in the DAG.
    base::Location place;        ///< The first `RETRY` that applies to it.
};

/// What a DAG file says about submit descriptions. Its graph is passed over.
struct Dag {
    std::vector<base::Location> descriptions;  ///< Those written in the DAG itself.
    std::vector<DagFile> submitFiles;
    std::vector<DagRetry> retries;
    std::vector<DagFile> dags;  ///< Included, spliced or run as nodes.
    /// Set by `VARS` for any node, or by DAGMan for all.
    std::unordered_set<std::string, base::NameHash, base::NameEqual> macros;
    std::vector<std::string> attributes;   ///< Set by `VARS` as `+Attr` or `My.Attr`.
    std::vector<base::Diagnostic> errors;  ///< In the first few lines that were meant to retry or describe a job.
};

Dag readDag(const base::SourcePtr& source);

}  // namespace holdcheck::readers
