#include "readers/submit/job.h"

#include "base/text.h"

namespace holdcheck::readers {

const JobAttribute* Job::find(std::string_view name) const {
    for (const JobAttribute& attribute : attributes) {
        if (base::sameName(attribute.name, name)) return &attribute;
    }
    return nullptr;
}

void Job::set(JobAttribute attribute) {
    const JobAttribute* existing = find(attribute.name);
    if (existing != nullptr) {
        attributes[static_cast<std::size_t>(existing - attributes.data())] = std::move(attribute);
    } else {
        attributes.push_back(std::move(attribute));
    }
}

}  // namespace holdcheck::readers
