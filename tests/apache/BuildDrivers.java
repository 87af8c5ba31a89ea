import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.k8s.KubernetesDriverConf;
import org.apache.spark.deploy.k8s.submit.JavaMainAppResource;
import org.apache.spark.deploy.k8s.submit.KubernetesDriverBuilder;
import org.apache.spark.deploy.k8s.submit.MainAppResource;
import org.apache.spark.deploy.k8s.submit.PythonMainAppResource;
import org.apache.spark.deploy.k8s.submit.RMainAppResource;
import org.apache.spark.util.SystemClock;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * For each folder with an input.json, writes the output.json that Spark's driver builder makes of it. That also holds
 * the folder's spark.properties, as Java reads them.
 */
public class BuildDrivers {
    record Input(
        Map<String, String> conf, String language, String mainFile, String mainClass, String[] arguments, String proxyUser) {}

    public static void main(String[] folders) throws Exception {
        // The client only parses pod templates, and has no server.
        try (var client = new KubernetesClientBuilder().withConfig(Config.empty()).build()) {
            for (String folder : folders) {
                var input = new ObjectMapper().readValue(Path.of(folder, "input.json").toFile(), Input.class);
                var built = new KubernetesDriverBuilder().buildFromFeatures(driverConf(input), client);

                List<HasMetadata> objects = new ArrayList<>(CollectionConverters.asJava(built.driverPreKubernetesResources()));
                objects.addAll(CollectionConverters.asJava(built.driverKubernetesResources()));
                var pod = built.pod();
                objects.add(new PodBuilder(pod.pod()).editOrNewSpec().addToContainers(pod.container()).endSpec().build());
                var given = new Properties();
                given.load(Files.newBufferedReader(Path.of(folder, "spark.properties")));
                var properties = CollectionConverters.asJava(built.systemProperties());
                var output = Map.of("objects", objects, "properties", properties, "givenProperties", given);
                Files.writeString(Path.of(folder, "output.json"), Serialization.asJson(output));
            }
        }
    }

    static KubernetesDriverConf driverConf(Input input) {
        var conf = new SparkConf(false);
        input.conf().forEach(conf::set);
        MainAppResource resource = switch (input.language()) {
            case "python" -> new PythonMainAppResource(input.mainFile());
            case "r" -> new RMainAppResource(input.mainFile());
            default -> new JavaMainAppResource(Option.apply(input.mainFile()));
        };
        var user = Option.apply(input.proxyUser());
        return new KubernetesDriverConf(
            conf, conf.getAppId(), resource, input.mainClass(), input.arguments(), user, new SystemClock()) {
            /** Spark would draw it at random. */
            @Override
            public String resourceNamePrefix() {
                return appId();
            }
        };
    }
}
