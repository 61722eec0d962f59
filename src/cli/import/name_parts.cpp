#include "metagraph/cli/import/name_parts.h"

#include <algorithm>
#include <array>

#include "metagraph/base/text.h"

namespace metagraph::cli::importing {
namespace {

constexpr std::string_view kHiveCluster = "hive_db.clusterName";
constexpr std::string_view kTable = "hive_table.name";
constexpr std::array<std::string_view, 3> kHiveLevels{"hive_db.name", kTable, "hive_column.name"};
constexpr std::string_view kHdfsCluster = "hdfs_path.clusterName";
constexpr std::string_view kHdfsName = "hdfs_path.name";
constexpr std::string_view kHdfsPath = "hdfs_path.path";
constexpr std::string_view kStorageType = "hive_storagedesc";
constexpr std::string_view kStorageEnding = "_storage";

// How many of kHiveLevels a type's qualified name has.
std::size_t levels_of(std::string_view type) {
  if (type == "hive_db") return 1;
  if (type == "hive_table" || type == kStorageType) return 2;
  return type == "hive_column" ? 3 : 0;
}

std::string with_ending(std::string_view text, std::string_view old, std::string_view ending) {
  return cat(text.substr(0, text.size() - old.size()), ending);
}

}  // namespace

NameParts::NameParts(const Draft& entity) {
  const std::string_view name = entity.get("qualifiedName").text();
  const std::size_t sign = name.rfind('@');
  const bool has_cluster = sign != std::string_view::npos;
  const std::string_view cluster = has_cluster ? name.substr(sign + 1) : "";
  if (entity.type_name() == "hdfs_path") {
    parts_[kHdfsCluster] = cluster;
    parts_[kHdfsName] = entity.get("name").text();
    parts_[kHdfsPath] = entity.get("path").text();
  } else if (has_cluster) {
    read_hive(entity, name.substr(0, sign), cluster);
  }
  before_ = parts_;
}

void NameParts::read_hive(const Draft& entity, std::string_view path, std::string_view cluster) {
  const std::size_t levels = levels_of(entity.type_name());
  const bool is_storage = entity.type_name() == kStorageType;
  if (levels == 0 || static_cast<std::size_t>(std::ranges::count(path, '.')) + 1 < levels ||
      (is_storage && !cluster.ends_with(kStorageEnding))) {
    return;
  }
  parts_[kHiveCluster] = is_storage ? with_ending(cluster, kStorageEnding, "") : cluster;
  for (std::size_t i = 0; i + 1 < levels; ++i) {
    parts_[kHiveLevels[i]] = path.substr(0, path.find('.'));
    path.remove_prefix(path.find('.') + 1);
  }
  const json::Value own_name = entity.get("name");
  parts_[kHiveLevels[levels - 1]] = own_name.is_string() && !is_storage ? own_name.text() : path;
}

std::string* NameParts::find(std::string_view key) {
  const auto found = parts_.find(key);
  return found == parts_.end() ? nullptr : &found->second;
}

bool NameParts::has_changed(std::string_view key) const {
  return parts_.at(key) != before_.at(key);
}

void NameParts::write_to(Draft& entity) const {
  if (parts_ == before_) return;
  if (parts_.contains(kHdfsPath)) {
    write_hdfs(entity);
  } else {
    write_hive(entity);
  }
}

void NameParts::write_hive(Draft& entity) const {
  const std::size_t levels = levels_of(entity.type_name());
  const bool is_storage = entity.type_name() == kStorageType;
  const std::string_view own = kHiveLevels[levels - 1];
  std::string_view last = entity.get("qualifiedName").text();
  last = last.substr(0, last.rfind('@'));
  std::string path;
  for (std::size_t i = 0; i + 1 < levels; ++i) {
    path += cat(parts_.at(kHiveLevels[i]), '.');
    last.remove_prefix(last.find('.') + 1);
  }
  // A temporary table's qualified name has more than its name, and keeps that.
  path += has_changed(own) && equal_ignoring_case(last, before_.at(own)) ? parts_.at(own) : last;
  entity.set_text("qualifiedName",
                  cat(path, '@', parts_.at(kHiveCluster), is_storage ? kStorageEnding : ""));
  if (levels == 1 && has_changed(kHiveCluster))
    entity.set_text("clusterName", parts_.at(kHiveCluster));
  if (!has_changed(own)) return;
  if (!is_storage) {
    entity.set_text("name", parts_.at(own));
  } else if (const std::string_view location = entity.get("location").text();
             location.ends_with(cat('/', before_.at(own)))) {
    entity.set_text("location", with_ending(location, before_.at(own), parts_.at(own)));
  }
}

void NameParts::write_hdfs(Draft& entity) const {
  std::string path = parts_.at(kHdfsPath);
  if (has_changed(kHdfsName)) {
    entity.set_text("name", parts_.at(kHdfsName));
    // The name is usually the path without its scheme and host.
    if (!has_changed(kHdfsPath)) {
      const std::string& old = before_.at(kHdfsName);
      path =
          path.ends_with(old) ? with_ending(path, old, parts_.at(kHdfsName)) : parts_.at(kHdfsName);
    }
  }
  const std::string& cluster = parts_.at(kHdfsCluster);
  if (has_changed(kHdfsCluster)) entity.set_text("clusterName", cluster);
  entity.set_text("path", path);
  entity.set_text("qualifiedName", cat(path, cluster.empty() ? "" : "@", cluster));
}

}  // namespace metagraph::cli::importing
