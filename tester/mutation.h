#pragma once

#include <functional>

#include "base/files.h"
#include "tester/inputs.h"
#include "tester/mutants.h"
#include "tester/policy_parts.h"

namespace holdcheck::tester {

/// The files as they would be with one mutant in place.
class MutatedFiles : public base::Files {
public:
    MutatedFiles(const base::Files& real, const Mutant& mutant)
        : real_(real), path_(base::normalPath(mutant.place.source->name())), text_(mutant.place.source->text()) {
        text_.replace(mutant.place.span.begin, mutant.place.span.size(), mutant.replacement);
    }

    base::SourcePtr read(const std::string& path) const override {
        return base::normalPath(path) == path_ ? base::makeSource(path, text_) : real_.read(path);
    }
    bool exists(const std::string& path) const override { return real_.exists(path); }
    bool isFolder(const std::string& path) const override { return real_.isFolder(path); }
    std::vector<std::string> list(const std::string& folder) const override { return real_.list(folder); }
    std::string resolve(const std::string& name, const base::Location& place) const override {
        return real_.resolve(name, place);
    }

private:
    const base::Files& real_;
    std::string path_;
    std::string text_;
};

struct MutationResult {
    std::size_t tried = 0;
    std::vector<Mutant> survivors;  ///< By file and position.
};

/// Tries each mutant of the policies that `tests` name on those tests, which must all pass. No file is written.
MutationResult mutate(const std::vector<TestCase>& tests, const readers::ReadOptions& options,
                      const std::function<void(std::size_t done, std::size_t total)>& progress);

}  // namespace holdcheck::tester
