from django.urls import path

from evaluation import views

urlpatterns = [path("sets/<slug:slug>/releases/<int:number>/", views.release, name="release")]
