// A tenant in memory, with the bundled models, for tests of the rooms above the server.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "metagraph/base/json_text.h"
#include "metagraph/catalog/session.h"
#include "metagraph/catalog/type_store.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/formats/bundled_models.h"
#include "metagraph/formats/entity_input.h"
#include "metagraph/kcv/memory_store.h"
#include "metagraph/types/changes.h"
#include "metagraph/types/definition_json.h"

namespace metagraph {

class MemoryDirectory final : public catalog::Directory {
 public:
  void apply(const catalog::DirectoryChanges& changes) override {
    for (const auto* rows : {&changes.added, &changes.replaced}) {
      for (catalog::DirectoryRow row : *rows) {
        for (auto* text : {&row.qualified_name, &row.name, &row.owner}) {
          if (*text) *text = arena_.copy(**text);
        }
        for (catalog::Word& word : row.words) word.text = arena_.copy(word.text);
        rows_[{row.type, row.vertex}] = row;
      }
    }
    for (const catalog::DirectoryRow& row : changes.removed) rows_.erase({row.type, row.vertex});
  }

  std::vector<std::size_t> lacking(std::span<const catalog::DirectoryRow> rows) override {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto stored = rows_.find({rows[i].type, rows[i].vertex});
      if (stored == rows_.end() || stored->second != rows[i]) found.push_back(i);
    }
    return found;
  }

  std::vector<graph::VertexId> list(graph::Symbol type, std::optional<graph::VertexId> after,
                                    std::size_t limit) override {
    std::vector<graph::VertexId> ids;
    for (auto row = after ? rows_.upper_bound({type, *after}) : rows_.lower_bound({type, {}});
         row != rows_.end() && row->first.first == type && ids.size() < limit; ++row) {
      ids.push_back(row->first.second);
    }
    return ids;
  }

  void scan_types(std::span<const graph::Symbol> types, Columns columns,
                  const RowVisitor& visit) override {
    for (const auto& [key, row] : rows_) {
      if (std::ranges::count(types, row.type) == 0) continue;
      const catalog::DirectoryRow listing{row.type, row.vertex, row.deleted};
      if (!visit(columns == Columns::All ? row : listing)) return;
    }
  }

  void scan_matching(const catalog::WordQuery& query, const RowVisitor& visit) override {
    for (const auto& [key, row] : rows_) {
      if (matches(row, query) && !visit(row)) return;
    }
  }

  double scan_sample(const RowVisitor& /*visit*/) override { return 1; }

 private:
  static bool matches(const catalog::DirectoryRow& row, const catalog::WordQuery& query) {
    using Kind = catalog::WordQuery::Kind;
    const auto part_matches = [&](const catalog::WordQuery& part) { return matches(row, part); };
    if (query.kind == Kind::All) return std::ranges::all_of(query.parts, part_matches);
    if (query.kind == Kind::Any) return std::ranges::any_of(query.parts, part_matches);
    return std::ranges::any_of(row.words, [&](const catalog::Word& word) {
      return word.grade >= query.least_grade &&
             (query.kind == Kind::Word ? word.text == query.text
                                       : word.text.starts_with(query.text));
    });
  }

  Arena arena_;
  std::map<std::pair<graph::Symbol, graph::VertexId>, catalog::DirectoryRow> rows_;
};

class MemorySession final : public catalog::Session {
 public:
  explicit MemorySession(const std::vector<std::string>& models = {"base"})
      : types_(catalog::read_types(store_)) {
    define(formats::bundled_definitions(models));
  }

  /// Creates or updates types.
  void define(types::TypeDefs defs) {
    catalog::apply_change(
        *this, types::create_or_update_types(*types_, std::move(defs), catalog::author_of(*this)));
    types_ = catalog::read_types(store_);
  }
  void define(std::string_view text) {
    types::Problems problems;
    types::TypeDefs defs = types::read_definitions(parse(text), problems);
    types::throw_first_error(problems);
    define(std::move(defs));
  }

  catalog::Mutations upsert(std::string_view text, const catalog::UpsertOptions& options = {}) {
    catalog::Omissions omissions;
    return catalog::upsert(*this, formats::read_document(parse(text)), options, omissions, arena);
  }

  json::Value parse(std::string_view text) { return json::parse(text, arena); }

  kcv::MemoryStore& store() override { return store_; }
  catalog::Directory& directory() override { return directory_; }
  const types::Registry& types() override { return *types_; }
  graph::Byline byline() override { return {++clock_ * 1000, "tester"}; }
  graph::GuidMaker guid_maker() override { return {++clock_, 0}; }
  bool knows_time_zone(std::string_view name) override { return name == "UTC"; }
  bool matches_pattern(std::string_view pattern, std::string_view text) override {
    return pattern == text;
  }
  bool attempt(catalog::Contention /*contention*/, const std::function<bool()>& steps) override {
    if (const auto other_writer = std::exchange(before_next_attempt, nullptr)) other_writer();
    return steps();
  }
  bool still_holds(const kcv::ReadSet& reads) override { return reads.still_holds(); }
  kcv::ChangeId next_change() override { return ++last_change; }
  bool is_last_change(kcv::ChangeId id) override { return id == last_change; }

  Arena arena;
  kcv::ChangeId last_change = 0;
  /// Stands for a writer that commits between a plan and its locks.
  std::function<void()> before_next_attempt;

 private:
  kcv::MemoryStore store_;
  MemoryDirectory directory_;
  std::shared_ptr<const types::Registry> types_;
  std::int64_t clock_ = 1700000000000;
};

}  // namespace metagraph
