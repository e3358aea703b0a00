#include "linter/inputs/renderings.h"

#include <algorithm>

#include "readers/embedded/drafts.h"

namespace holdcheck::linter {

std::optional<LintTarget> embeddedTarget(const base::SourcePtr& source, readers::Host host,
                                         const readers::ReadOptions& options) {
    readers::Drafts drafts = readers::embeddedDrafts(source, host, options);
    if (drafts.all.empty() && drafts.notes.empty()) return std::nullopt;
    LintTarget target{.originals = {source},
                      .isEmbedded = true,
                      .attributes = readers::attributesSetIn(source->text()),
                      .notes = std::move(drafts.notes)};
    target.renderings.reserve(drafts.all.size());
    for (const readers::Draft& draft : drafts.all) {
        target.renderings.push_back({draft.language == readers::Language::Submit,
                                     {draft.text},
                                     {draft.suppliedMacros.begin(), draft.suppliedMacros.end()},
                                     draft.isOpen});
    }
    return target;
}

void addRenderings(LintTarget& target, const std::vector<base::SourcePtr>& files, const readers::ReadOptions& options) {
    std::vector<std::vector<readers::Draft>> byFile;
    byFile.reserve(files.size());
    std::size_t most = 0;
    for (const base::SourcePtr& file : files) {
        readers::Drafts drafts = readers::templateDrafts(
            file, target.isSubmitFile ? readers::Language::Submit : readers::Language::Config, options);
        std::ranges::move(drafts.notes, std::back_inserter(target.notes));
        most = std::max(most, drafts.all.size());
        byFile.push_back(std::move(drafts.all));
    }
    if (most > 0) target.originals = files;
    for (std::size_t turn = 0; turn < most; ++turn) {
        Rendering& rendering = target.renderings.emplace_back(Rendering{target.isSubmitFile});
        for (std::size_t i = 0; i < files.size(); ++i)
            rendering.texts.push_back(byFile[i].empty() ? files[i]
                                                        : byFile[i][turn < byFile[i].size() ? turn : 0].text);
    }
}

}  // namespace holdcheck::linter
