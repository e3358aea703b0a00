#include "readers/streams/input.h"

#include "tests/support/catch.h"

namespace holdcheck::readers {
namespace {

using namespace std::string_literals;

std::string decodedText(std::string bytes) {
    Input input = Input::ofText(base::makeSource("input", std::move(bytes)));
    std::string text;
    while (input.append(text, 5)) {
    }
    return text;
}

}  // namespace

TEST_CASE("compressed files are read whole, even if joined, and refused if cut short") {
    const std::string bytes = GENERATE(
        "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x73\x54\xb0\x55\x30\xe4\x02\x00\x5e\xdf\x83\xa8\x06\x00\x00\x00"s,
        "\x28\xb5\x2f\xfd\x20\x06\x31\x00\x00\x41\x20\x3d\x20\x31\x0a"s);
    CHECK(decodedText(bytes) == "A = 1\n");
    CHECK(decodedText(bytes + bytes) == "A = 1\nA = 1\n");
    CHECK_THROWS_AS(decodedText(bytes.substr(0, bytes.size() - 3)), base::InputError);
    CHECK_THROWS_AS(decodedText(bytes + "rubbish"), base::InputError);
}

TEST_CASE("UTF-16 of either byte order becomes UTF-8") {
    CHECK(decodedText("\xff\xfe\xe9\x00"s) == "\xc3\xa9");
    CHECK(decodedText("\xfe\xff\x00\xe9"s) == "\xc3\xa9");
    CHECK_THROWS_AS(decodedText("\xff\xfe\xe9"s), base::InputError);
}

TEST_CASE("a file that cannot be read is refused") {
    CHECK_THROWS_AS(Input::open("/no/such/file"), base::InputError);
    CHECK_THROWS_AS(Input::open("/"), base::InputError);
}

}  // namespace holdcheck::readers
