#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/source.h"
#include "readers/macros/read_options.h"

namespace holdcheck::readers {

/// One node of a DAG, with what DAGMan adds to its submit description.
struct DagNode {
    struct Variable {
        std::string name;
        std::string value;
        bool isAppended = false;  ///< It beats the submit file, instead of giving it a default.
    };

    std::string name;
    base::Location place;        ///< Its `JOB` line.
    base::Location description;  ///< Its submit file, or the part of the DAG that takes the place of one.
    std::vector<Variable> variables;
    int retries = 0;
    std::optional<int> unlessExit;
    std::optional<int> abortExit;  ///< That of `ABORT-DAG-ON`, which ends the whole DAG.
    base::Location retryLine;
    /// Its `PRE` and `POST` scripts, which have a say in whether it fails.
    std::vector<base::Location> scripts;

    /// `options` with the macros of try number `retry`, from 0.
    ReadOptions optionsOfTry(ReadOptions options, int retry) const;
};

/// `name` may be empty if the DAG has one node. Follows `INCLUDE`. Throws InputError.
DagNode readDagNode(const base::SourcePtr& dag, const std::string& name, const ReadOptions& options);

}  // namespace holdcheck::readers
