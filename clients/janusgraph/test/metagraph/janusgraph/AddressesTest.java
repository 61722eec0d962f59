package metagraph.janusgraph;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.Driver;

class AddressesTest {
  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '"',
      value =
          {
              "jdbc:postgresql://a:1/b|a|1|b|",
              "postgresql://|localhost|5432||",
              "postgres://ann@a/b|a|5432|b|ann",
              "postgresql://a:1,[::1]/b+c%20d?user=x%26y|a,[::1]|1,5432|b+c d|x&y",
              "postgresql:///b?host=a&port=7|a|7|b|",
              "host=a,::1 port = 7 dbname='it\\'s a/b?' user=x\\ y|a,[::1]|7,7|it's a/b?|x y",
              "host=a dbname=old dbname=b port=''|a|5432|b|",
          })
  void
  theDriverReadsWhatLibpqWould(
      String address, String hosts, String ports, String database, String user) {
    Properties read = Driver.parseURL(Addresses.toJdbc(address), null);
    assertEquals(hosts, read.getProperty("PGHOST"));
    assertEquals(ports, read.getProperty("PGPORT"));
    if (database != null) {
      assertEquals(database, read.getProperty("PGDBNAME"));
    }
    assertEquals(user, read.getProperty("user"));
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|',
      value =
          {
              "host=a sslmode=verify-full|sslmode|verify-full",
              "host=a connect_timeout=3|connectTimeout|3",
              "host=a,b target_session_attrs=read-write|targetServerType|primary",
              "postgresql://%2Frun%2Fpg:7/b|socketFactoryArg|/run/pg/.s.PGSQL.7",
          })
  void
  settingsGetTheDriversNames(String address, String key, String value) {
    assertEquals(value, Driver.parseURL(Addresses.toJdbc(address), null).getProperty(key));
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '"',
      value =
          {
              "secret|no PostgreSQL URL",
              "host=a password='secret|no PostgreSQL URL",
              "mysql://ann:secret@a/b|no PostgreSQL URL",
              "postgresql://a/b?secret|has no value",
              "host=a,b,c port=1,2|one port",
              "host=/run,a|only host",
              "host=a sslcrl=secret|sslcrl",
          })
  void
  aBadAddressIsExplainedAndNotQuoted(String address, String reason) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> Addresses.toJdbc(address)).getMessage();
    assertTrue(message.contains(reason), message);
    assertFalse(message.contains("secret"), message);
  }
}
