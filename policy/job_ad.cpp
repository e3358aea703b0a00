#include "policy/job_ad.h"

#include <utility>

#include "evaluator/compiled.h"
#include "evaluator/interpreter.h"
#include "htcondor/attributes.h"

namespace holdcheck::policy {

using evaluator::Slot;

evaluator::Ad emptyJobAd() {
    static const evaluator::Ad empty = [] {
        evaluator::Ad ad;
#define HOLDCHECK_SLOT(name) ad.slot(#name);
        HOLDCHECK_JOB_ATTRIBUTES(HOLDCHECK_SLOT)
#undef HOLDCHECK_SLOT
        return ad;
    }();
    return empty;
}

const htcondor::AttributeInfo& infoOf(Attr attr) {
    static const std::vector<const htcondor::AttributeInfo*> catalogued = [] {
        const evaluator::Ad ad = emptyJobAd();
        std::vector<const htcondor::AttributeInfo*> all(ad.slotCount());
        for (Slot slot = 0; slot < ad.slotCount(); ++slot) all[slot] = htcondor::findAttribute(ad.name(slot));
        return all;
    }();
    return *catalogued[slotOf(attr)];
}

JobAd::JobAd(const htcondor::Release& release) {
    // Several are made for each job, nearly always for the same release.
    thread_local std::optional<htcondor::Version> lastVersion;
    thread_local decltype(known_) lastKnown;
    if (std::exchange(lastVersion, release.version()) != release.version()) {
        for (Slot slot = 0; slot < known_.size(); ++slot)
            lastKnown[slot] = infoOf(static_cast<Attr>(slot)).existsIn(release);
    }
    known_ = lastKnown;
}

void JobAd::reset(const evaluator::Ad& ad) {
    ad_ = ad;
    changes_.clear();
    isChanged_.assign(ad.slotCount(), 0);
}

void JobAd::resetUsage(const evaluator::Ad& ad, const std::vector<char>& isRead) {
    if (!ad_.sharesSlotsWith(ad)) return reset(ad);
    for (const Attr attr : kReportedAttributes) {
        const bool isSource =
            attr == Attr::RemoteUserCpu || attr == Attr::RemoteSysCpu || attr == Attr::ResidentSetSize;
        if (isSource || isRead[slotOf(attr)] != 0) ad_.set(slotOf(attr), ad.at(slotOf(attr)));
    }
    forgetChanges([](Slot) { return true; });
}

void JobAd::set(Slot slot, const evaluator::Ad::Attribute& attribute) {
    if (slot < known_.size() && !known_[slot]) return;
    ad_.set(slot, attribute);
    noteChange(slot);
}

void JobAd::set(Attr attr, evaluator::Value value) {
    if (!releaseHas(attr)) return;
    ad_.set(slotOf(attr), std::move(value));
    noteChange(slotOf(attr));
}

void JobAd::erase(Attr attr) {
    if (!releaseHas(attr)) return;
    if (has(attr)) ad_.erase(slotOf(attr));
    noteChange(slotOf(attr));
}

void JobAd::move(Attr from, Attr to) {
    if (!has(from)) return;
    set(slotOf(to), ad_.at(slotOf(from)));
    erase(from);
}

evaluator::Value valueAt(evaluator::Slot slot, const evaluator::Ad& ad, const evaluator::Context& context) {
    const evaluator::Ad::Attribute& attribute = ad.at(slot);
    if (attribute.compiled) return attribute.compiled->run(ad, context).value;
    return attribute.expression ? evaluator::evaluate(attribute.expression, ad, context) : attribute.value;
}

}  // namespace holdcheck::policy
