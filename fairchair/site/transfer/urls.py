from django.urls import path

from fairchair.site.transfer import api, views

urlpatterns = [
    path("api/v1/conferences/<slug:slug>/export/", api.Export.as_view(), name="api-export"),
    path("api/v1/conferences/<slug:slug>/exports/", api.Exports.as_view(), name="api-exports"),
    path(
        "api/v1/conferences/<slug:slug>/exports/<uuid:operation>/",
        api.PackedExport.as_view(),
        name="api-download-export",
    ),
    path("api/v1/restorations/", api.Restore.as_view(), name="api-restore"),
    path("c/<slug:slug>/export/", views.export, name="export-conference"),
    path("c/<slug:slug>/exports/<uuid:operation>/", views.packed_export, name="download-export"),
    path("import/", views.restore, name="restore-conference"),
]
