//! Pages made of components that we did not write, which `components/` pins and bundles.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::Site;

static BUNDLED: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("components");
    let status = Command::new("node").arg("build.mjs").current_dir(&folder).status().unwrap();
    assert!(status.success(), "the components could not be bundled");
    folder.join("node_modules/.bundled")
});

impl Site {
    /// The address of a component's page, such as `monaco` or `monaco?wrapped`.
    pub fn component(&self, page: &str) -> String {
        let name = page.split('?').next().unwrap();
        self.publish(
            &format!("/{name}"),
            std::fs::read(BUNDLED.join(format!("{name}.html"))).unwrap(),
        );
        self.url(&format!("/{page}"))
    }
}
