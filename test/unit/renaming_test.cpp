#include "metagraph/catalog/renaming.h"

#include <gtest/gtest.h>

namespace metagraph::catalog {
namespace {

TEST(NameUnder, FollowsAfterASeparatorOnly) {
  EXPECT_EQ(name_under("db.t.c", "db.t", "db.u"), "db.u.c");
  EXPECT_EQ(name_under("db.t:query", "db.t", "db.u"), "db.u:query");
  EXPECT_EQ(name_under("s3://b/dir/file", "s3://b/dir/", "s3://c/"), "s3://c/file");
  EXPECT_EQ(name_under("db.t2.c", "db.t", "db.u"), std::nullopt);
  EXPECT_EQ(name_under("other.db.t.c", "db.t", "db.u"), std::nullopt);
}

TEST(NameUnder, FollowsBeforeTheSameCluster) {
  EXPECT_EQ(name_under("db.t.c@prod", "db.t@prod", "db.u@eu"), "db.u.c@eu");
  EXPECT_EQ(name_under("db.t@prod_storage", "db@prod", "new@eu"), "new.t@eu_storage");
  EXPECT_EQ(name_under("db.t.c@prod", "db.t@prod", "db.u"), "db.u.c");
  EXPECT_EQ(name_under("x#f@abfss://c@a/d", "x@abfss://c@a/d", "y@s3://b"), "y#f@s3://b");
  EXPECT_EQ(name_under("db.t.c@test", "db.t@prod", "db.u@prod"), std::nullopt);
  EXPECT_EQ(name_under("db.t.c@prod2", "db.t@prod", "db.u@prod"), std::nullopt);
}

TEST(LastPart, IsUnquotedAndLacksTheCluster) {
  EXPECT_EQ(last_part("db.t@prod"), "t");
  EXPECT_EQ(last_part("hdfs://user@host/dir/file"), "file");
  EXPECT_EQ(last_part(R"(db."a.b""c@d")"), R"(a.b"c@d)");
  EXPECT_EQ(last_part("db."), "");
}

}  // namespace
}  // namespace metagraph::catalog
