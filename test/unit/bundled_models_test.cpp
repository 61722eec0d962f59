#include "metagraph/formats/bundled_models.h"

#include <algorithm>

#include "expect_error.h"
#include "types_support.h"

namespace metagraph::formats {
namespace {

std::vector<std::string> model_names() {
  std::vector<std::string> names;
  for (const BundledModel& model : bundled_models()) names.emplace_back(model.name);
  return names;
}

types::Change install(const std::vector<std::string>& names) {
  return create_types(types::Registry(), bundled_definitions(names), types::test_author());
}

TEST(BundledModels, AreTheFilesOfTheModelsFolderInOrder) {
  std::vector<std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(METAGRAPH_SOURCE_DIR "/models")) {
    if (file.path().extension() == ".json") files.push_back(file.path().stem());
  }
  std::sort(files.begin(), files.end());
  EXPECT_EQ(model_names(), files);
}

TEST(BundledModels, EachResolvesWithOnlyWhatItRequires) {
  for (const std::string& name : model_names()) {
    const types::Change change = install({name});
    EXPECT_TRUE(change.problems.empty()) << name << testing::PrintToString(change.problems);
  }
}

TEST(BundledModels, BringWhatTheyRequireOnceAndNothingElse) {
  const types::RegistryPtr registry = accepted(install({"hive", "base", "hive"}));
  EXPECT_TRUE(registry->require("hive_table").is_dataset);
  EXPECT_EQ(registry->find("trino_table"), nullptr);
}

TEST(BundledModels, DescribeEveryType) {
  for (const types::TypeDef& def : bundled_definitions(model_names())) {
    EXPECT_GT(def.description.size(), 0U) << def.name;
    EXPECT_NE(def.description, def.name);
  }
}

TEST(BundledModels, AnUnknownNameListsTheKnownOnes) {
  EXPECT_ERROR(install({"hyve"}), Code::BadRequest, "no bundled model \"hyve\"");
  EXPECT_ERROR(install({"hyve"}), Code::BadRequest, "hdfs, hive, ");
}

}  // namespace
}  // namespace metagraph::formats
