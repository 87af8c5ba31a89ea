//! Real Spark on a real cluster. Nothing here runs unless asked for, and never against the default context:
//!
//! ```sh
//! FIRESTEEL_E2E_KUBECONFIG=path cargo test --test e2e -- --ignored
//! ```
//!
//! | Variable | Meaning |
//! |---|---|
//! | `FIRESTEEL_E2E_KUBECONFIG` | A disposable cluster with 2 free CPUs that can run `docker.io/apache/spark:4.0.4` |
//! | `FIRESTEEL_E2E_IMAGE` | firesteel's image as that cluster knows it, for the Helm tests |
//! | `FIRESTEEL_E2E_REGISTRY` | Where `release/publish` pushed a chart and an image, for the tests of a first install |
//! | `FIRESTEEL_E2E_PYTHON` | A Python with `pyspark-client` and `kubeflow[spark]`. The Connect tests also need a route to Services |
//! | `FIRESTEEL_UPSTREAM` | If set, Kubeflow's own CRDs and examples are used in place of ours |

mod apache;
#[path = "../harness/binary.rs"]
mod binary;
mod causes;
mod first_install;
mod helm;
mod kubeflow;
mod policies;
mod site;
mod stackable;
mod troubleshooting;
