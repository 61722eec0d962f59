#include <gtest/gtest.h>

#include "metagraph/formats/render_escape.h"

namespace metagraph::formats {
namespace {

TEST(RenderEscape, ControlCharactersBecomeVisible) {
  EXPECT_EQ(printable("a\n\r\t\x1b\x7f\u0085\u2028é"), R"(a\n\r\t\u001b\u007f\u0085\u2028é)");
}

TEST(RenderEscape, ALongNameIsCutBetweenCharacters) {
  const std::string longest = std::string(499, 'a') + "é";
  EXPECT_EQ(printable(longest), longest);
  EXPECT_EQ(printable(longest + "é"), longest + "...");
}

TEST(RenderEscape, DotKeepsQuotesBackslashesAndEntities) {
  EXPECT_EQ(dot_escaped("\"\\N&lt;\n\\"), R"(\"\\N&amp;lt;\\n\\)");
}

TEST(RenderEscape, MermaidKeepsOnlyWhatIsSafe) {
  EXPECT_EQ(mermaid_escaped("db.daily_sales-2 a/é"), "db.daily_sales-2 a/é");
  EXPECT_EQ(mermaid_escaped("\"]<b>#35;`"), "#34;#93;#60;b#62;#35;35#59;#96;");
  EXPECT_EQ(mermaid_escaped("_a_ 1. %%"), "#95;a#95;#32;1#46;#32;#37;#37;");
  EXPECT_EQ(mermaid_escaped("direction TB"), "direction#32;TB");
}

}  // namespace
}  // namespace metagraph::formats
