// The directory as a table.
#pragma once

#include "metagraph/catalog/directory.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/tenant.h"

namespace metagraph::pg {

class TableDirectory final : public catalog::Directory {
 public:
  /// It follows later changes of `reading`. `grades` gives those that the tenant's words can have.
  TableDirectory(const TenantNames& names, Statements& statements, const Reading& reading,
                 std::function<catalog::Grades()> grades)
      : names_(names),
        table_(names.table(kName)),
        statements_(statements),
        reading_(reading),
        grades_(std::move(grades)) {}

  void apply(const catalog::DirectoryChanges& changes) override;
  std::vector<graph::VertexId> list(graph::Symbol type, std::optional<graph::VertexId> after,
                                    std::size_t limit) override;
  void scan_types(std::span<const graph::Symbol> types, Columns columns,
                  const RowVisitor& visit) override;
  void scan_matching(const catalog::WordQuery& query, const RowVisitor& visit) override;
  double scan_sample(const RowVisitor& visit) override;
  std::vector<std::size_t> lacking(std::span<const catalog::DirectoryRow> rows) override;

 private:
  static constexpr const char* kName = "directory";

  bool add_to_heap(std::span<const catalog::DirectoryRow> rows);
  void run(const char* sql, std::span<const catalog::DirectoryRow> rows,
           const RowHandler& on_row = nullptr);
  void scan(const char* sql, std::initializer_list<Argument> arguments, Columns columns,
            const RowVisitor& visit);
  std::vector<graph::VertexId> select(const char* sql, std::initializer_list<Argument> arguments);

  const TenantNames& names_;
  std::string table_;
  Statements& statements_;
  const Reading& reading_;
  std::function<catalog::Grades()> grades_;
};

}  // namespace metagraph::pg
