#include "metagraph/formats/bundled_models.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/types/definition_json.h"

namespace metagraph::formats {
namespace {

// The build lists the files in the order of their paths, which need not be that of their names.
constexpr auto kModels = [] {
  std::array models{
      BundledModel{},  // Keeps the array legal without any file, and sorts first.
#include "bundled_models.inc"
  };
  std::ranges::sort(models, {}, &BundledModel::name);
  return models;
}();

const BundledModel& model_named(std::string_view name) {
  std::string known;
  for (const BundledModel& model : bundled_models()) {
    if (model.name == name) return model;
    known += cat(known.empty() ? "" : ", ", model.name);
  }
  throw Error(Code::BadRequest, cat("there is no bundled model ", in_quotes(name)),
              cat("The models are ", known, '.'));
}

}  // namespace

std::span<const BundledModel> bundled_models() { return std::span(kModels).subspan(1); }

types::TypeDefs bundled_definitions(std::span<const std::string> names) {
  std::vector<const BundledModel*> wanted;
  const auto want = [&](std::string_view name) {
    checkpoint();
    const BundledModel* model = &model_named(name);
    if (std::find(wanted.begin(), wanted.end(), model) == wanted.end()) wanted.push_back(model);
  };
  for (const std::string& name : names) want(name);
  types::TypeDefs all;
  std::size_t next = 0;
  while (next < wanted.size()) {
    Arena arena;
    const json::Value file = json::parse(wanted[next++]->text, arena);
    for (const json::Value required : file["requires"].elements()) want(required.text());
    types::Problems problems;
    types::TypeDefs defs = types::read_definitions(file, problems);
    types::throw_first_error(problems);
    std::move(defs.begin(), defs.end(), std::back_inserter(all));
  }
  return all;
}

}  // namespace metagraph::formats
