#include "tester/files/test_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/limits.h"
#include "tester/files/settings.h"
#include "tester/files/values.h"

namespace holdcheck::tester {
namespace {

using base::Diagnostic;
using base::Files;
using base::InputError;

/// A generous guess at what a copy of the node's settings takes.
std::size_t settingsWeight(const YamlNode& node) {
    constexpr std::size_t kBytesPerNode = 64;
    std::size_t weight = kBytesPerNode + node.text.size();
    for (const YamlPtr& item : node.items) weight += settingsWeight(*item);
    for (const auto& [key, value] : node.entries) {
        if (key->text != "tests" && key->text != "cases") weight += key->text.size() + settingsWeight(*value);
    }
    return weight;
}

void checkTestIsWhole(const TestSettings& settings) {
    const TestCase& test = settings.test;
    const auto refuse = [&](std::string message, std::string help) {
        throw InputError(Diagnostic(std::move(message)).label(test.place).help(std::move(help)));
    };
    if (!test.submit && test.config.empty()) refuse("this test has no policy", "name one with `submit` or `config`");
    if (test.forAll) return;
    if (settings.workloads.empty() && !test.traceFile && !test.rows)
        refuse("this test does not say what the job does", "add `workload: busy`, or a `trace`");
    if (settings.expectations.empty()) refuse("this test expects nothing", "add `expect: {held: never}` or the like");
    if (!test.until) return;
    for (const auto& [key, expectation] : settings.expectations) {
        const auto* state = std::get_if<StateExpectation>(&expectation->of);
        if (key == "stranded" || (state != nullptr && state->time > test.until))
            throw InputError(Diagnostic("this cannot be seen before `until` stops the run")
                                 .label(expectation->place)
                                 .label(test.place, "in this test"));
    }
}

/// What a file says of the job of its other tests does not narrow a property.
TestSettings withoutAnyOneJob(const TestSettings& inherited) {
    TestSettings settings{inherited.test, inherited.releases};
    settings.test.job.clear();
    settings.test.traceFile.reset();
    settings.test.rows.reset();
    return settings;
}

class TestFileReader {
public:
    explicit TestFileReader(const Files& files) : files_(files) {}

    std::vector<TestCase> read(const YamlNode& root) && {
        if (root.kind != YamlNode::Kind::Map) throw yaml::mismatch(root, "a policy and a list of `tests`");
        if (const YamlEntry* version = root.find("version"); version != nullptr && version->value->text != "1")
            throw yaml::mismatch(*version->value, "version 1, the only one that this holdcheck reads");
        const Layer file = layered({}, root, {"version", "tests", "cases"});
        const std::vector<YamlPtr>& tests = listAt(root, "tests");
        if (tests.empty()) throw InputError("this file has no `tests`", root.place);

        std::vector<Layer> forms;
        forEachCase(file, root, [&](Layer form) { forms.push_back(std::move(form)); });
        for (const YamlPtr& test : tests) {
            for (const Layer& form : forms) addTest(form, *test);
        }
        return std::move(cases_);
    }

private:
    struct Layer {
        TestSettings settings;
        std::size_t weight = 0;
    };

    /// Empty only if the key is absent.
    static const std::vector<YamlPtr>& listAt(const YamlNode& map, std::string_view key) {
        const YamlEntry* entry = map.find(key);
        if (entry == nullptr) return map.items;
        if (entry->value->items.empty()) throw yaml::mismatch(*entry->value, fmt::format("a list of {}", key));
        return entry->value->items;
    }

    static void extendName(TestCase& test, const std::string& part) {
        test.name += test.name.empty() || part.empty() ? part : " / " + part;
    }

    Layer layered(Layer layer, const YamlNode& node, const std::vector<std::string_view>& ownKeys) {
        base::kTestCaseBytes.check(bytes_ += layer.weight += settingsWeight(node), node.place);
        applyTestSettings(node, ownKeys, files_, layer.settings);
        const YamlEntry* name = node.find("name");
        layer.settings.test.place = name != nullptr ? name->value->place : node.place;
        return layer;
    }

    template <class Take>
    void forEachCase(const Layer& outer, const YamlNode& node, const Take& take) {
        const std::vector<YamlPtr>& rows = listAt(node, "cases");
        if (rows.empty()) take(outer);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            Layer layer = layered(outer, *rows[i], {"name"});
            const YamlEntry* name = rows[i]->find("name");
            extendName(layer.settings.test,
                       name != nullptr ? yaml::text(*name->value).text : fmt::format("case {}", i + 1));
            take(std::move(layer));
        }
    }

    void addTest(const Layer& form, const YamlNode& node) {
        Layer test = layered(form, node, {"name", "cases"});
        const YamlEntry* name = node.find("name");
        if (name == nullptr) throw InputError("this test has no `name`", node.place);
        test.settings.test.name = yaml::text(*name->value).text;
        forEachCase(test, node, [&](Layer layer) {
            extendName(layer.settings.test, form.settings.test.name);
            addCase(layer);
        });
    }

    void addCase(const Layer& layer) {
        const TestSettings settings = layer.settings.test.forAll ? withoutAnyOneJob(layer.settings) : layer.settings;
        checkTestIsWhole(settings);
        TestCase test = settings.test;
        for (const auto& [key, expectation] : settings.expectations) test.expectations.push_back(expectation);
        std::ranges::sort(test.expectations, {}, [](const auto& expectation) { return expectation->place.span.begin; });
        for (std::size_t i = 0; i < std::max<std::size_t>(settings.workloads.size(), 1); ++i) {
            test.name = settings.test.name;
            if (!settings.workloads.empty()) test.workload = settings.workloads[i];
            if (settings.workloads.size() > 1) extendName(test, settings.workloads[i].text);
            for (const htcondor::Release& release : settings.releases) {
                base::kTestCases.check(cases_.size() + 1, test.place);
                base::kTestCaseBytes.check(bytes_ += layer.weight, test.place);
                cases_.emplace_back(test).release = release;
            }
        }
    }

    const Files& files_;
    std::vector<TestCase> cases_;
    std::size_t bytes_ = 0;
};

std::vector<std::string> testFilesBelow(const std::string& folder, const Files& files) {
    std::vector<std::string> found;
    std::error_code error;
    std::filesystem::recursive_directory_iterator entry(folder, error);
    for (; !error && entry != std::filesystem::end(entry); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        std::error_code ignored;
        if (name.starts_with('.')) {
            entry.disable_recursion_pending();
        } else if ((name.ends_with(kTestFileSuffix) || name.ends_with(".test.yml")) &&
                   entry->is_regular_file(ignored)) {
            const std::string path = entry->path().lexically_normal().string();
            files.resolve(name, base::fileLocation(path));  // Throws for a link that leaves the root.
            found.push_back(path);
        }
    }
    if (error) throw InputError(fmt::format("cannot search `{}`: {}", folder, error.message()));
    std::ranges::sort(found);
    return found;
}

}  // namespace

std::vector<TestCase> readTestFile(const base::SourcePtr& source, const Files& files) {
    return TestFileReader(files).read(*readYaml(source));
}

std::vector<std::string> findTestFiles(const std::vector<std::string>& paths, const Files& files) {
    std::vector<std::string> found;
    std::set<std::filesystem::path> seen;
    for (const std::string& path : paths) {
        std::error_code ignored;
        for (const std::string& file :
             std::filesystem::is_directory(path, ignored) ? testFilesBelow(path, files) : std::vector{path}) {
            if (seen.insert(std::filesystem::path(file).lexically_normal()).second) found.push_back(file);
        }
    }
    return found;
}

}  // namespace holdcheck::tester
