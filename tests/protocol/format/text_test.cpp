#include "protocol/message/text.hpp"

#include <array>

#include <gtest/gtest.h>

namespace tumble {
namespace {

TEST(Text, OnlyWellFormedUtf8WithoutControlsIsPrintable) {
    EXPECT_TRUE(is_printable("a \u00E9 \u7403 \U0001F3B1"));
    for (const char* bad : {"\n", "\x7F", "\xC2\x9B", "\x80", "\xC3", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
        EXPECT_FALSE(is_printable(bad)) << escape(bad);
    }
}

TEST(Text, Utf8IsAsRfc3629DefinesIt) {
    EXPECT_TRUE(is_utf8(std::string("\0\n\x7F", 3) + "\u0080\uD7FF\uE000\U0010FFFF"));
    for (const char* bad : {"\x80", "a\xE2\x82", "\xC0\xAF", "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF", "\xED\xA0\x80",
                            "\xF4\x90\x80\x80", "\xFF"}) {
        EXPECT_FALSE(is_utf8(bad)) << escape(bad);
    }
}

TEST(Text, ACutLeavesNoPartOfACharacter) {
    const std::string text = "a\u7403b";
    EXPECT_EQ(first_bytes(text, 3), "a");
    EXPECT_EQ(first_bytes(text, 4), "a\u7403");
    EXPECT_EQ(first_bytes(text, 9), text);
}

TEST(Text, ANumberMustBeTheWholeTextAndFit) {
    EXPECT_EQ(parse_number<std::uint16_t>("65535"), 65535);
    EXPECT_EQ(parse_number<double>("-1.5e2"), -150);
    for (const char* bad : {"", "65536", "-1", "7 ", "7x"}) EXPECT_FALSE(parse_number<std::uint16_t>(bad)) << bad;
}

TEST(Text, QuotingEscapesAndCutsAtAWholeCharacter) {
    EXPECT_EQ(quote("\u00E9\x1B[2J\xFF"), "\"\u00E9\\x1b[2J\\xff\"");
    const std::string start = std::string(127, 'a') + "\u7403";
    EXPECT_EQ(quote(start + std::string(5000, 'b')), '"' + start + "...\"");
}

TEST(Text, NearestCoversTyposAndAbbreviations) {
    constexpr std::array<std::string_view, 4> keys{"mass", "position", "rotation", "restitution"};
    EXPECT_EQ(nearest("restitutoin", keys), "restitution");
    EXPECT_EQ(nearest("pos", keys), "position");
    EXPECT_EQ(nearest("Mass", keys), "mass");
}

}  // namespace
}  // namespace tumble
