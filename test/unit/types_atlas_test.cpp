// Compares our types with those that Atlas serves.
#include <algorithm>
#include <map>
#include <set>

#include "metagraph/formats/bundled_models.h"
#include "metagraph/formats/model_files.h"
#include "types_support.h"

namespace metagraph::types {
namespace {

using Keys = std::set<std::string_view>;

// Lines of "path = value", so that a failure shows just what differs.
class Shape {
 public:
  explicit Shape(json::Value document) { add("", document); }

  std::vector<std::string> beyond(const Shape& other) const {
    std::vector<std::string> lines;
    std::set_difference(lines_.begin(), lines_.end(), other.lines_.begin(), other.lines_.end(),
                        std::back_inserter(lines));
    return lines;
  }

 private:
  void add(const std::string& path, json::Value value) {
    if (value.is_object()) {
      add_object(path, value);
    } else if (value.is_array()) {
      add_array(path, value);
    } else {
      lines_.insert(cat(path, " = ", json::dump(value)));
    }
  }

  void add_object(const std::string& path, json::Value object) {
    // Atlas serves the attributes that a patch added with the counts as the patch wrote them.
    const bool unnormalized =
        object["valuesMaxCount"].integer() == -1 && object["relationshipTypeName"].is_null();
    for (const auto& [key, value] : object.members()) {
      if (ignored_.contains(key)) continue;
      if (unnormalized && key == "valuesMinCount") {
        lines_.insert(cat(path, ".valuesMinCount = ", object["isOptional"].is_true() ? 0 : 1));
      } else if (unnormalized && key == "valuesMaxCount") {
        const bool single = object["cardinality"].text() == "SINGLE";
        lines_.insert(cat(path, ".valuesMaxCount = ", single ? 1 : 2147483647));
      } else {
        add(cat(path, '.', key), value);
      }
    }
  }

  void add_array(const std::string& path, json::Value array) {
    const bool ordered = path.ends_with(".attributeDefs") || path.ends_with(".elementDefs");
    lines_.insert(cat(path, " has ", array.elements().size()));
    int position = 0;
    for (const json::Value element : array.elements()) {
      add(cat(path, '[', ordered ? cat(position++, ' ') : "", element["name"].text(),
              element["relationshipTypeName"].text(), ']'),
          element);
    }
  }

  Keys ignored_{"description", "guid",       "version",    "createdBy",
                "updatedBy",   "createTime", "updateTime", "defaultValue"};
  std::multiset<std::string> lines_;
};

std::vector<std::filesystem::path> sorted_entries(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder)) return {};
  std::vector<std::filesystem::path> entries{std::filesystem::directory_iterator(folder), {}};
  std::sort(entries.begin(), entries.end());
  return entries;
}

// Applies each folder's model files and then its patches, and counts the outcomes.
std::map<std::string_view, int> apply_atlas_models(RegistryPtr& registry,
                                                   formats::SettledPatches& settled) {
  std::map<std::string_view, int> outcomes;
  for (const auto& area : sorted_entries(atlas_data("atlas-models"))) {
    for (const auto& folder : {area, area / "patches"}) {
      for (const auto& path : sorted_entries(folder)) {
        if (path.extension() != ".json") continue;
        Arena arena;
        const formats::ModelResult result = formats::apply_model_file(
            registry, json::parse(file_text(path), arena), test_author(), settled);
        registry = result.registry;
        for (const formats::ModelStep& step : result.steps) ++outcomes[name_of(step.outcome)];
      }
    }
  }
  return outcomes;
}

class AtlasTypes : public testing::Test {
 protected:
  void SetUp() override {
    const auto path = atlas_data("atlas-typedefs.json");
    if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent";
    atlas_text = file_text(path);
  }

  void expect_served_as_by_atlas(const Registry& registry) const {
    Arena arena;
    std::vector<const Type*> types;
    for (const Type& type : registry.all()) types.push_back(&type);
    const Shape ours(write_definitions(types, arena));
    const Shape theirs(json::parse(atlas_text, arena));
    EXPECT_EQ(types.size(), 227U);
    EXPECT_EQ(ours.beyond(theirs), std::vector<std::string>());
    EXPECT_EQ(theirs.beyond(ours), std::vector<std::string>());
  }

  std::string atlas_text;
};

TEST_F(AtlasTypes, AreServedBackAsTheyCame) {
  const Change change = try_create(atlas_text);
  EXPECT_EQ(change.problems.size(), 0U) << testing::PrintToString(change.problems);
  expect_served_as_by_atlas(*accepted(change));
}

TEST_F(AtlasTypes, AreThoseOfTheBundledModels) {
  std::vector<std::string> names;
  for (const formats::BundledModel& model : formats::bundled_models()) {
    if (model.name != "postgres" && model.name != "openlineage") names.emplace_back(model.name);
  }
  expect_served_as_by_atlas(
      *accepted(create_types(Registry(), formats::bundled_definitions(names), test_author())));
}

TEST_F(AtlasTypes, ComeFromAtlasModelFilesAndPatches) {
  auto registry = std::make_shared<const Registry>();
  formats::SettledPatches settled;
  auto outcomes = apply_atlas_models(registry, settled);
  expect_served_as_by_atlas(*registry);
  EXPECT_EQ(outcomes["CREATED"], 227);
  EXPECT_EQ(outcomes["FAILED"], 1);  // It names kafka_producer_lineage, which no model defines.

  const RegistryPtr before = registry;
  outcomes = apply_atlas_models(registry, settled);
  EXPECT_EQ(registry, before);
  EXPECT_EQ(outcomes["FAILED"], 1);
}

TEST_F(AtlasTypes, SurviveBeingStored) {
  const RegistryPtr registry = created(atlas_text);
  TypeDefs decoded;
  for (const Type& type : registry->all()) {
    decoded.push_back(decode_definition(encode_definition(type.def)));
  }
  EXPECT_TRUE(decoded == registry->definitions());
  Problems problems;
  const RegistryPtr loaded = Registry::resolve(decoded, registry->symbols(), problems);
  ASSERT_NE(loaded, nullptr);
  EXPECT_EQ(loaded->symbols().encode(), registry->symbols().encode());
}

}  // namespace
}  // namespace metagraph::types
