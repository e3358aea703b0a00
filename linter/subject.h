#pragma once

#include <string>
#include <vector>

#include "linter/inputs/supplied_names.h"
#include "linter/policy.h"
#include "readers/macros/macro_expander.h"
#include "readers/submit/job.h"

namespace holdcheck::linter {

/// What the rules are run on: one job of a submit file, or one configuration, as one release reads it.
struct Subject {
    bool isSubmitFile = false;
    htcondor::Release release;
    /// For a submit file, the pool that it is submitted to.
    readers::Config config;
    /// For a configuration, the job of a submit file that asks for nothing.
    readers::Job job;
    /// Those that the subject's own files set. Any that HTCondor would skip, or that cannot be parsed, are left out.
    std::vector<PolicyExpression> policies;
    /// Those of `config`. They act on a submit file's job too, but are then not under judgement.
    const policy::PolicySet* pool = nullptr;
    /// Attributes that jobs may have beyond HTCondor's and `job`'s: from the settings, transforms or a DAG.
    std::vector<std::string> siteAttributes;

    /// The `RETRY` line of a DAG node that runs the job, if there is one.
    base::Location dagRetry;

    /// The macros of the subject's files, as they stand at the end.
    readers::MacroExpander* macros = nullptr;
    /// For each `queue` line, how many definitions came before it.
    std::vector<std::size_t> queuedAt;
    /// Part of the input could not be read, so a name that seems unset may not be.
    bool isIncomplete = false;
    /// It is part of a description, to which a program or another schedd may add.
    bool isOpen = false;
    /// What the other files of the search set; null if there are none.
    const SuppliedNames* supplied = nullptr;

    /// The start of a command that simulates the subject, such as `holdcheck simulate job.sub --config pool.conf`,
    /// with `--htcondor` unless the release is the default. Empty if no file holds just the subject.
    std::string simulateCommand;

    /// Whether a command or knob that the subject lacks may come from a file that names it.
    bool mayBeGiven(std::string_view setting) const {
        return (isOpen || !isSubmitFile) && supplied != nullptr && supplied->hasSetting(setting, isSubmitFile) &&
               macros->definitionOf(setting) == nullptr;
    }
};

}  // namespace holdcheck::linter
