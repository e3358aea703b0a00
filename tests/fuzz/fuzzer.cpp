// One libFuzzer program for all targets; HOLDCHECK_FUZZ_TARGET names the one to run.
#include <cstdint>
#include <cstdlib>

#include "base/unknown_name.h"
#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace holdcheck;
    static const char* const name = std::getenv("HOLDCHECK_FUZZ_TARGET");
    static const fuzz::Target& target =
        base::findNamed<fuzz::Target>(fuzz::kTargets, name != nullptr ? name : "", "fuzz target");
    target.run({reinterpret_cast<const char*>(data), size});
    return 0;
}
