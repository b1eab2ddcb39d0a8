//! Which of a wheel's requirements may supply a module. A project's name only hints at its modules,
//! and its own requirements are not in the wheel, so both are guesses that err towards yes.

use foldhash::HashSet;

use crate::packaging::{Declarations, Marker, Requirement, normalize_name};

/// Well-known modules, with the projects that install them under an unlike name.
#[rustfmt::skip]
const UNLIKE_NAMES: &[(&str, &str)] = &[
    ("bs4", "beautifulsoup4"), ("bson", "pymongo"), ("cv2", "opencv"),
    ("distutils", "setuptools"), ("fitz", "pymupdf"),
    ("gi", "pygobject"), ("gridfs", "pymongo"), ("google", "protobuf"), ("mpl_toolkits", "matplotlib"),
    ("mysqldb", "mysqlclient"), ("pil", "pillow"), ("pkg_resources", "setuptools"),
    ("pythoncom", "pywin32"), ("pywintypes", "pywin32"), ("rest_framework", "djangorestframework"),
    ("skimage", "scikit-image"), ("sklearn", "scikit-learn"), ("win32api", "pywin32"),
    ("win32com", "pywin32"), ("win32con", "pywin32"),
];

/// Well-known modules, with well-known projects that require them, directly or not.
#[rustfmt::skip]
const CARRIERS: &[(&str, &str)] = &[
    ("anyio", "fastapi httpx starlette"), ("botocore", "aiobotocore boto3"),
    ("certifi", "httpx requests"), ("click", "black celery flask typer uvicorn"),
    ("dateutil", "boto3 botocore matplotlib pandas"), ("idna", "httpx requests"),
    ("jinja2", "flask mkdocs sphinx torch"), ("markupsafe", "flask jinja2"),
    ("numpy", "jax matplotlib opencv-python pandas scikit-learn scipy transformers xarray"),
    ("packaging", "altair ansible-core apache-airflow astropy black bokeh build dask datasets \
        geopandas gradio gunicorn hatchling huggingface-hub ipykernel jupyter-server jupyterlab \
        langchain langchain-core matplotlib mkdocs mlflow plotly poetry pytest ray scikit-image \
        seaborn setuptools-scm sphinx statsmodels streamlit tensorflow tox transformers xarray"),
    ("pluggy", "pytest tox"), ("pydantic", "fastapi langchain-core openai pydantic-settings"),
    ("docutils", "sphinx"), ("starlette", "fastapi"), ("traitlets", "ipython ipywidgets"),
    ("typing_extensions", "fastapi openai pydantic sqlalchemy torch typer"),
    ("urllib3", "boto3 botocore requests"), ("werkzeug", "flask"),
];

/// A shorter name is part of too many others to mean anything there.
const SHORTEST_PART: usize = 3;

pub struct Providers {
    /// What a plain install brings, on some platform.
    pub required: Vec<Requirement>,
    /// What only an extra brings.
    pub optional: Vec<Requirement>,
}

impl Providers {
    pub fn of(declared: &Declarations) -> Self {
        let requirements = declared.requirements().map(|(requirement, _)| requirement);
        let (optional, required) =
            requirements.partition(|it| it.marker.given(None) == Marker::NEVER);
        Self { required, optional }
    }

    /// Whether a plain install seems to supply a top-level module.
    pub fn supplies(&self, module: &str) -> bool {
        let carriers = listed(CARRIERS, module).unwrap_or_default();
        named_after(&self.required, module).is_some()
            || self.required.iter().any(|it| {
                let name = normalize_name(&it.name);
                carriers.split_whitespace().any(|carrier| carrier == name)
            })
    }

    /// Whether it requires a project that the other doesn't.
    pub fn requires_more_than(&self, other: &Self) -> bool {
        let known: HashSet<_> = other.required.iter().map(|it| normalize_name(&it.name)).collect();
        self.required.iter().any(|it| !known.contains(&normalize_name(&it.name)))
    }
}

/// The first requirement whose name suggests that it installs a top-level module.
pub fn named_after<'a>(requirements: &'a [Requirement], module: &str) -> Option<&'a Requirement> {
    let unlike = listed(UNLIKE_NAMES, module).map(letters);
    let module = letters(module);
    requirements.iter().find(|requirement| {
        let project = letters(&requirement.name);
        project == module
            || project.strip_prefix("py") == Some(&module)
            || (module.len() >= SHORTEST_PART && project.contains(&module))
            || (project.len() >= SHORTEST_PART && module.starts_with(&project))
            || unlike.as_ref().is_some_and(|unlike| project.starts_with(unlike))
    })
}

fn listed(table: &[(&str, &'static str)], module: &str) -> Option<&'static str> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(module)).map(|&(_, names)| names)
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
