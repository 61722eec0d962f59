package clients;

import static clients.Answers.assertRefused;
import static clients.Answers.each;
import static clients.Gateway.atlas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.atlas.bulkimport.BulkImportResponse;
import org.apache.atlas.bulkimport.BulkImportResponse.ImportInfo;
import org.apache.atlas.bulkimport.BulkImportResponse.ImportStatus;
import org.apache.atlas.model.glossary.AtlasGlossaryTermHeader;
import org.apache.atlas.type.AtlasType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadsTest {
  @TempDir Path folder;

  @Test
  void theTemplateForTermsIsFilledInAndUploaded() throws Exception {
    String file = write("terms.csv", atlas.getGlossaryImportTemplate(),
        "Finance,Revenue,Money that comes in", "Finance,a.b");
    BulkImportResponse report = atlas.importGlossary(file);
    assertEquals(List.of("Revenue"),
        each(report.getSuccessImportInfoList(), ImportInfo::getChildObjectName));
    ImportInfo failed = report.getFailedImportInfoList().get(0);
    assertEquals(ImportStatus.FAILED, failed.getImportStatus());
    assertTrue(failed.getRemarks().startsWith("row 3: "), failed.getRemarks());

    String remarks = report.getSuccessImportInfoList().get(0).getRemarks();
    String term = AtlasType.fromJson(remarks, AtlasGlossaryTermHeader.class).getTermGuid();
    assertEquals("Money that comes in", atlas.getGlossaryTerm(term).getShortDescription());
  }

  @Test
  void theTemplateForBusinessMetadataIsFilledInAndUploaded() throws Exception {
    Shop shop = new Shop();
    String orders = "hive_table," + shop.qualifiedName("orders");
    String file = write("ops.csv", atlas.getTemplateForBulkUpdateBusinessAttributes(),
        orders + ",Ops.team,data", orders + ",Ops.tier,2");
    BulkImportResponse report = atlas.bulkUpdateBusinessAttributes(file);
    assertEquals(List.of(), report.getFailedImportInfoList());
    assertEquals(List.of(shop.orders),
        each(report.getSuccessImportInfoList(), ImportInfo::getParentObjectName));
    assertEquals(Map.of("Ops", Map.of("team", "data", "tier", 2)),
        Shop.read(shop.orders).getBusinessAttributes());
  }

  @Test
  void aWorkbookWithAColumnTooMany() throws Exception {
    BulkImportResponse report = atlas.importGlossary(System.getProperty("workbook"));
    assertEquals(
        List.of("Wage"), each(report.getSuccessImportInfoList(), ImportInfo::getChildObjectName));
  }

  @Test
  void anEmptyFileAndAnotherKindAreRefused() throws Exception {
    assertRefused("400-00-09B", () -> atlas.importGlossary(write("empty.csv")));
    String file = write("terms.doc", atlas.getGlossaryImportTemplate(), "Finance,Cost");
    assertRefused("400-00-098", () -> atlas.importGlossary(file));
  }

  private String write(String name, String... lines) throws Exception {
    return Files.write(folder.resolve(name), List.of(lines)).toString();
  }
}
