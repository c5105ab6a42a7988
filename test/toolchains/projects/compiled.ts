const rust = (greeting) => `use std::io::{Read, Write};

fn greet() -> String {
    format!("${greeting} {} {}", itoa::Buffer::new().format(1), hex::encode("a"))
}

fn main() {
    let address = format!("127.0.0.1:{}", std::env::var("PORT").unwrap());
    for mut stream in std::net::TcpListener::bind(address).unwrap().incoming().flatten() {
        let _ = stream.read(&mut [0; 4096]);
        let _ = write!(stream, "HTTP/1.0 200 OK\\r\\n\\r\\n{}", greet());
    }
}

#[test]
fn greets() {
    assert!(greet().starts_with("hello"));
}
`;

const go = (greeting) => `package main

import (
	"fmt"
	"net/http"
	"os"

	"github.com/dustin/go-humanize"
)

func greet() string { return "${greeting} " + humanize.Ordinal(1) + id() }

func main() {
	http.HandleFunc("/", func(out http.ResponseWriter, _ *http.Request) { fmt.Fprint(out, greet()) })
	panic(http.ListenAndServe("localhost:"+os.Getenv("PORT"), nil))
}
`;

const GO_TEST = `package main

import "testing"

func TestGreets(t *testing.T) {
	if greet()[:5] != "hello" {
		t.Fail()
	}
}
`;

const java = (greeting) => `import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;

public class App {
  static String greet() {
    return new org.json.JSONObject().put("text", "${greeting}").getString("text");
  }

  public static void main(String[] args) throws Exception {
    var server = HttpServer.create(new InetSocketAddress("localhost", Integer.parseInt(args[0])), 0);
    server.createContext("/", exchange -> {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(greet().getBytes());
      exchange.close();
    });
    server.start();
    Thread.currentThread().join();
  }
}
`;

const JAVA_TEST = `public class AppTest {
  @org.junit.Test
  public void greets() {
    org.junit.Assert.assertTrue(App.greet().startsWith("hello"));
  }
}
`;

const dependency = (group, artifact, version) =>
  `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;

const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>app</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
  </properties>
  <dependencies>
    ${dependency('junit', 'junit', '4.13.2')}
  </dependencies>
</project>
`;

export const COMPILED = [
  {
    name: 'Cargo',
    files: {
      'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/lib.rs': '',
      '.gitignore': 'target\n',
    },
    start: 'cargo add itoa; cargo generate-lockfile',
    use: 'cargo build',
    setUp: 'cargo fetch --locked',
    install: 'cargo add hex',
    change: (greeting) => ({ 'src/main.rs': rust(greeting) }),
    build: 'cargo build',
    test: 'cargo test',
    serve: (port) => `PORT=${port} cargo run`,
  },
  {
    name: 'Go',
    files: {
      'go.mod': 'module example.com/app\n\ngo 1.21\n',
      'id.go':
        'package main\n\nimport "github.com/google/uuid"\n\nfunc id() string { return uuid.NewString() }\n',
      '.gitignore': '/app\n',
    },
    start: 'go get github.com/google/uuid@v1.6.0',
    use: 'go list -deps ./...',
    setUp: 'go list',
    install: 'go get github.com/dustin/go-humanize@v1.0.1',
    change: (greeting) => ({ 'main.go': go(greeting), 'main_test.go': GO_TEST }),
    build: 'go build',
    test: 'go test ./...',
    serve: (port) => `PORT=${port} go run .`,
  },
  {
    name: 'Maven',
    files: { 'pom.xml': POM, '.gitignore': 'target\n' },
    start: 'true',
    use: 'mvn -B -q test',
    setUp: 'go-offline',
    install:
      `sed -i.old 's|</dependencies>|${dependency('org.json', 'json', '20240303')}&|' pom.xml` +
      ' && rm pom.xml.old && mvn -B -q dependency:resolve',
    change: (greeting) => ({
      'src/main/java/App.java': java(greeting),
      'src/test/java/AppTest.java': JAVA_TEST,
    }),
    build: 'mvn -B -q package -DskipTests',
    test: 'mvn -B -q test',
    serve: (port) =>
      `mvn -B -q org.codehaus.mojo:exec-maven-plugin:3.5.0:java -Dexec.mainClass=App -Dexec.args=${port}`,
  },
];
